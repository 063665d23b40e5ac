#pragma once

#include <optional>

#include "formats/anvil/facts.hpp"

// The payloads of TextureMap and CompiledMip records. No reader here touches the pixels.
namespace mipfs::anvil {

/// A record or its payload: `extent.offset` and `extent.size` say where it lies in `data`.
struct Region {
  const ByteSource& data;
  Extent extent;

  uint64_t size() const { return extent.size; }
  /// Both throw if the range leaves the region.
  Region part(uint64_t offset, uint64_t size) const;
  SharedBytes view(uint64_t offset, uint64_t size) const;
};

/// What kind of record a class is, if it is one that matters.
std::optional<Kind> kind_of_class(uint32_t record_class);

struct PayloadStart {
  uint64_t id;
  Kind kind;
};

/// Set if these bytes start the payload of a TextureMap or a CompiledMip.
std::optional<PayloadStart> read_payload_start(Bytes head, const Generation& generation);

/// Whether a TextureMap has its compiled part where this game keeps it.
bool has_layout_of(const Region& payload, const Game& game);

/// Both throw a `FormatError` unless every check holds.
TextureMap read_texture_map(const Region& payload, const Game& game);
CompiledMip read_compiled_mip(const Region& payload);

/// Bytes of a CompiledMip's payload before and after its image.
inline constexpr uint64_t mip_head_bytes = 17;
inline constexpr uint64_t mip_tail_bytes = 13;

/// Like `read_compiled_mip`, for a payload whose size is beyond doubt. It reads only the end.
CompiledMip read_compiled_mip_tail(const Region& payload);

}  // namespace mipfs::anvil
