#pragma once

#include "formats/codecs/packed_entry.hpp"
#include "formats/family.hpp"

namespace mipfs::dds {

/// Ordinary DDS files, as other programs write them.
const Family& family();

/// Reports the DDS file that is `entry` of the file being scanned, or throws a `FormatError`.
/// `found` brings the folder, name and identity, and may bring an id and a tier.
void scan_entry(const ByteSource& file, const PackedEntry& entry, FoundTexture found, Findings& findings);

}  // namespace mipfs::dds
