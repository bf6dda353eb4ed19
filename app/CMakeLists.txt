find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(driftlab ${sources})
list(FILTER sources EXCLUDE REGEX "/app/invocation.cpp$") # CLI11 is slow to compile, and only this uses it.
compile_by_folder(driftlab ${sources})
target_link_libraries(driftlab PRIVATE driftlab_ui CLI11::CLI11)
