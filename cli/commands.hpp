#pragma once

#include <string>
#include <vector>

namespace mipfs {

/// The manual documents these.
enum class ExitCode { success = 0, failure = 1, usage = 2, incomplete = 3 };

/// The command line. Each command uses some of it.
struct Arguments {
  std::string source;
  std::string target;  ///< the mount point, the folder to extract to, or a texture's path
  std::string pattern;
  std::string view = "dds";
  std::vector<std::string> options;
  bool foreground = false;
  bool json = false;
  bool overwrite = false;
  bool lazy = false;
};

std::string_view version();

// Each throws `UsageError` for a mistake on the command line, and any other exception for a failure.
ExitCode run_mount(const Arguments& arguments);
ExitCode run_unmount(const Arguments& arguments);
ExitCode run_list(const Arguments& arguments);
ExitCode run_info(const Arguments& arguments);
ExitCode run_extract(const Arguments& arguments);
ExitCode run_check(const Arguments& arguments);
ExitCode run_games(const Arguments& arguments);

}  // namespace mipfs
