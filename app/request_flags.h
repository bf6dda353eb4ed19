#pragma once

#include "app/flags.h"
#include "app/invocation.h"

/// The flags that ask for a sweep or an export, and what they come to.
namespace driftlab::app {

void addSweepFlags(CLI::App& command, Flags& flags);
SweepRequest sweepFrom(const Flags& flags);

void addExportFlags(CLI::App& command, Flags& flags, ExportRequest& request);
void readExportFlags(const Flags& flags, ExportRequest& request);

}  // namespace driftlab::app
