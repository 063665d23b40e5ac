#include "formats/core/error.hpp"

namespace mipfs::detail {

void throw_format_error(fmt::string_view rule, fmt::format_args args) {
  throw FormatError(fmt::vformat(rule, args));
}

}  // namespace mipfs::detail
