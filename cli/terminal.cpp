#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>

#include <cstdio>

#include "cache/posix.hpp"
#include "cache/safe_text.hpp"

namespace mipfs {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

bool on_terminal() { return isatty(STDERR_FILENO) == 1; }

/// In one write, so that lines from several threads do not mix.
void to_stderr(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

void print(std::string_view text) { write_all(STDOUT_FILENO, bytes_of(text), "cannot write the output"); }

void complain(std::string_view message) {
  to_stderr(fmt::format("{}mipfs: {}\n", on_terminal() ? erase_line : "", printable(message)));
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string size_text(uint64_t bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  auto size = static_cast<double>(bytes) / 1000;
  std::string_view units = "kMGTPE";
  while (size >= 999.95) {
    size /= 1000;
    units.remove_prefix(1);
  }
  return fmt::format("{:.1f} {}B", size, units.front());
}

StatusLine::~StatusLine() {
  if (shown_) std::fwrite(erase_line.data(), 1, erase_line.size(), stderr);
}

void StatusLine::show(std::string_view text) {
  if (!on_terminal()) return;
  // A line that wraps could not be erased.
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
    text = text.substr(0, window.ws_col - 1U);
  to_stderr(fmt::format("{}{}", erase_line, text));
  shown_ = true;
}

void StatusLine::show_rate(std::string_view verb, uint64_t done_bytes, uint64_t total_bytes) {
  if (done_bytes == 0) return;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  const double rate = static_cast<double>(done_bytes) / elapsed.count();
  const auto left =
      static_cast<uint64_t>(static_cast<double>(total_bytes - std::min(done_bytes, total_bytes)) / rate);
  show(fmt::format("{} {} of {}, {}/s, {}:{:02} left", verb, size_text(done_bytes), size_text(total_bytes),
                   size_text(static_cast<uint64_t>(rate)), left / 60, left % 60));
}

}  // namespace mipfs
