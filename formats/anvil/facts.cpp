#include "formats/anvil/facts.hpp"

namespace mipfs::anvil {
namespace {

void write_map(ByteWriter& out, const TextureMap& map) {
  const TextureInfo& info = map.info;
  out.u8(static_cast<uint8_t>(info.dxgi)).u16(info.width).u16(info.height).u8(info.mips);
  out.u8(static_cast<uint8_t>(info.shape)).u16(info.layers).u16(info.depth).u8(map.lower_levels_omitted);
  map.pixels.write_to(out);
  for (const uint64_t id : map.mip_ids) out.u64(id);
}

TextureMap read_map(Cursor& in) {
  TextureMap map;
  map.info = {Dxgi{in.u8()}, in.u16(), in.u16(), in.u8(), Shape{in.u8()}, in.u16(), in.u16()};
  map.info.check();
  map.lower_levels_omitted = in.u8() != 0;
  map.pixels = Extent::read_from(in);
  while (in.remaining() > 0) map.mip_ids.push_back(in.u64());
  require(map.mip_ids.size() <= map.info.mips, "a saved texture has more CompiledMips than levels");
  return map;
}

}  // namespace

std::string Fact::label() const { return name.empty() ? id_text(id) : name; }

void Fact::give_to(Findings& findings) const {
  ByteWriter out;
  out.u8(kind == Kind::compiled_mip).u8(index_of(*game)).u8(in_forge).u8(leads_entry).u64(id);
  // In a forge, a CompiledMip is only ever reported under its texture's name.
  const std::string_view kept_name = kind == Kind::compiled_mip && in_forge ? std::string_view() : name;
  out.u16(kept_name.size()).text(kept_name).u16(damage.size()).text(damage);
  if (damage.empty() && kind == Kind::texture_map) write_map(out, map);
  if (damage.empty() && kind == Kind::compiled_mip) mip.pixels.write_to(out.u64(mip.parent).u32(mip.level));
  findings.fact(out.written());
}

Fact Fact::parse(Bytes bytes) {
  Cursor in(bytes, "a saved Anvil record");
  Fact fact{in.u8() != 0 ? Kind::compiled_mip : Kind::texture_map, &game_at(in.u8()), in.u8() != 0,
            in.u8() != 0, in.u64()};
  fact.name = in.text(in.u16());
  fact.damage = in.text(in.u16());
  if (!fact.damage.empty()) return fact;
  if (fact.kind == Kind::texture_map) {
    fact.map = read_map(in);
  } else {
    fact.mip = {in.u64(), in.u32(), Extent::read_from(in)};
  }
  return fact;
}

std::string id_text(uint64_t id) { return fmt::format("{:016X}", id); }

}  // namespace mipfs::anvil
