#pragma once

#include <functional>

#include "formats/codecs/packed_entry.hpp"
#include "formats/family.hpp"
#include "formats/forza/game_path.hpp"

namespace mipfs::forza {

enum class EntryKind : uint8_t {
  texture,  ///< damage gets a problem row
  unknown,  ///< its first bytes decide: Forza Horizon 3 scrambles its names
  other,    ///< not worth reading
};

/// What the extension says.
EntryKind kind_of(std::string_view entry);

/// Enough for the header of any texture with one slice.
inline constexpr size_t usual_header_size = 320;

/// The method that marks an encrypted entry, in zips and GeoChunks alike.
inline constexpr uint32_t encrypted_method = 22;

/// The codec of a zip's or GeoChunk's method. Throws for an encrypted or unknown one.
Codec codec_for(uint32_t method);

/// Turns the entries of one archive into findings. It is for one thread.
class EntryScanner {
 public:
  EntryScanner(const Scan& scan, Place place, Findings& findings);

  /// `locate` may throw a `FormatError`, which counts as damage to this entry. Returns whether the entry is
  /// no texture but a file that some family would scan if it lay loose, such as another archive.
  bool scan(std::string_view name, const std::function<PackedEntry()>& locate);

 private:
  FoundTexture describe(std::string_view name);
  void scan_bundle(std::string_view name, const PackedEntry& entry, Buffer start);

  const ByteSource& file_;
  Place place_;
  uint64_t archive_identity_;
  Findings& findings_;
  // Kept between entries to spare allocations.
  std::string folder_;
  ByteWriter locator_;
};

}  // namespace mipfs::forza
