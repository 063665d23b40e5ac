#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace mipfs {

/// Results go to standard output. Throws `std::system_error` if they cannot be written.
void print(std::string_view text);

/// One line on standard error, with anything unprintable escaped. It replaces a status line.
void complain(std::string_view message);

/// "1 texture", "2 textures".
std::string counted(uint64_t count, std::string_view noun);

/// "1.4 GB".
std::string size_text(uint64_t bytes);

/// A line on standard error that is rewritten in place, and erased at the end. It shows only on a terminal.
class StatusLine {
 public:
  StatusLine() = default;
  ~StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  void show(std::string_view text);

  /// "`verb` 1.2 GB of 4.0 GB, 310 MB/s, 0:09 left", timed from this object's making.
  void show_rate(std::string_view verb, uint64_t done_bytes, uint64_t total_bytes);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

}  // namespace mipfs
