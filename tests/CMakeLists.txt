find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

add_library(driftlab_testing INTERFACE)
target_link_libraries(driftlab_testing INTERFACE driftlab_core Qt6::Test)
target_compile_definitions(driftlab_testing INTERFACE
    DRIFTLAB_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
    DRIFTLAB_SAMPLE_DATA="${DRIFTLAB_SAMPLE_DATA}")

add_custom_target(tests)

# One program for each *_test.cpp in a folder.
function(add_suites folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
        target_link_libraries(${name} PRIVATE driftlab_testing ${ARGN})
        # The time is spent in the code under test, and optimising the tests themselves only slows the build.
        target_compile_options(${name} PRIVATE -O1)
        add_dependencies(tests ${name})
        add_test(NAME ${folder}/${name} COMMAND ${name})
        set_tests_properties(${folder}/${name} PROPERTIES
            TIMEOUT 900 ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=600000")
    endforeach()
endfunction()

add_suites(core)
if(DRIFTLAB_WINDOW)
    add_suites(ui driftlab_ui)
    add_suites(app Qt6::Gui)
    add_dependencies(commands_test driftlab)
    target_compile_definitions(commands_test PRIVATE DRIFTLAB_PROGRAM="$<TARGET_FILE:driftlab>")
endif()
