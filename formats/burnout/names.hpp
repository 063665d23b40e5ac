#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace mipfs::burnout {

/// The debug names of a bundle's resources.
class NameTable {
 public:
  /// Takes whatever elements it can find, since some builds wrote malformed XML. `xml` must outlive it.
  explicit NameTable(std::string_view xml);

  /// The last part of the resource's name, less the asset database's suffix, or else its id.
  std::string file_name(uint64_t id) const;

 private:
  std::unordered_map<uint64_t, std::string_view> names_;
};

/// Eight hexadecimal digits, or sixteen for an id that needs more.
std::string id_text(uint64_t id);

}  // namespace mipfs::burnout
