#pragma once

/// What a program that uses the installed core includes. docs/library.md lists the part that stays stable.

#include "core/experiment/experiment_file.h"
#include "core/experiment/pipeline.h"
#include "core/experiment/warnings.h"
