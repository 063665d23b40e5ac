#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace mipfs {

/// The bytes break a rule of their format, and will do so every time they are read.
/// Failures that may pass (permissions, I/O, a changed archive) are `std::system_error` instead.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {
[[noreturn, gnu::cold]] void throw_format_error(fmt::string_view rule, fmt::format_args args);
}

/// Throws a `FormatError`. Users read the text in problems.tsv, so name the rule and the values.
template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> rule, Args... args) {
  detail::throw_format_error(rule, fmt::make_format_args(args...));
}

template <typename... Args>
void require(bool holds, fmt::format_string<Args...> rule, Args... args) {
  if (!holds) [[unlikely]]
    detail::throw_format_error(rule, fmt::make_format_args(args...));
}

}  // namespace mipfs
