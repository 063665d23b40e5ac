#include "formats/anvil/payload.hpp"

namespace mipfs::anvil {

Region Region::part(uint64_t offset, uint64_t size) const {
  require(fits(offset, size, extent.size), "the record is cut short: {} bytes are needed at {} of {}", size,
          offset, extent.size);
  return {data, extent.part(offset, size)};
}

SharedBytes Region::view(uint64_t offset, uint64_t size) const {
  return data.view(part(offset, size).extent.offset, size);
}

std::optional<Kind> kind_of_class(uint32_t record_class) {
  if (record_class == texture_map_class) return Kind::texture_map;
  if (record_class == compiled_mip_class) return Kind::compiled_mip;
  return std::nullopt;
}

std::optional<PayloadStart> read_payload_start(Bytes head, const Generation& generation) {
  if (head.size() < generation.payload_start_bytes() || head[generation.marker_at] != 1) return std::nullopt;
  Cursor in(head, "the payload");
  const std::optional<Kind> kind = kind_of_class(in.at(generation.class_at).u32());
  if (!kind) return std::nullopt;
  return PayloadStart{read_number(in.seek(generation.id_at), generation.id_bytes), *kind};
}

CompiledMip read_compiled_mip(const Region& payload) {
  const uint64_t length = load<uint32_t>(payload.view(mip_head_bytes - 4, 4).data());
  require(mip_head_bytes + length + mip_tail_bytes == payload.size(),
          "an image of {} bytes does not fill the CompiledMip's {}", length, payload.size());
  return read_compiled_mip_tail(payload);
}

CompiledMip read_compiled_mip_tail(const Region& payload) {
  const Region image = payload.part(mip_head_bytes, payload.size() - mip_head_bytes - mip_tail_bytes);
  const SharedBytes tail = payload.view(payload.size() - mip_tail_bytes, mip_tail_bytes);
  Cursor in(tail.bytes(), "the CompiledMip");
  const uint8_t tag = in.u8();
  require(tag == 0, "the CompiledMip's parent has tag {}, not 0", tag);
  return {in.u64(), in.u32(), image.extent};
}

}  // namespace mipfs::anvil
