#pragma once

#include "tests/fixtures/process.hpp"

// For reading what a program did.
namespace mipfs::testing {

/// A separator at the very end starts no further piece.
Words split(const std::string& text, char separator);

/// Expects one line on standard error that names the cause, and no other output.
void expect_refusal(const Outcome& outcome, int exit_code, const std::string& cause);

/// Stops the process for longer than mipfs waits between two reports of progress.
void hold_still(const Process& process);

}  // namespace mipfs::testing
