#include <array>

#include "formats/anvil/anvil_family.hpp"
#include "formats/burnout/family.hpp"
#include "formats/core/text.hpp"
#include "formats/dds/dds_family.hpp"
#include "formats/family.hpp"
#include "formats/forza/forza_family.hpp"

namespace mipfs {
namespace {

const Family* first_to_claim(std::string_view path, Bytes head) {
  for (const Family* family : families()) {
    if (family->claims(path, head)) return family;
  }
  return nullptr;
}

}  // namespace

std::span<const Family* const> families() {
  static const std::vector<const Family*> all{
      &burnout::family(),
      &dds::family(),
      &forza::family(),
      &anvil::family(),
  };
  return all;
}

const Family* family_by_magic(Bytes head) {
  return first_to_claim("", head.first(std::min(head.size(), Family::head_size)));
}

const Family* family_for(std::string_view path, const ByteSource& file) {
  // A zip's magic is at its end, and one without local headers starts with that of its first entry.
  if (ends_with_ignoring_case(path, ".zip")) return first_to_claim(path, {});
  std::array<uint8_t, Family::head_size> buffer{};
  const MutableBytes head(buffer.data(), std::min<uint64_t>(buffer.size(), file.size()));
  file.read(0, head);
  const Family* family = family_by_magic(head);
  return family != nullptr ? family : first_to_claim(path, head);
}

}  // namespace mipfs
