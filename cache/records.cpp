#include "cache/records.hpp"

#include "cache/safe_text.hpp"
#include "formats/codecs/checksum.hpp"
#include "formats/family.hpp"

namespace mipfs {
namespace {

/// A record is its kind in one byte, the size of its body in two, and the body.
constexpr size_t record_header_size = 3;
constexpr size_t max_body_size = UINT16_MAX;
/// Names and reasons are cut at this length, so that an archive cannot make its problem rows huge.
constexpr size_t max_problem_text = 1024;

/// The body of a texture record. The name, the id and the locator follow it.
struct TextureHead {
  uint32_t identity;
  // How far before this record a text record starts.
  uint32_t folder;
  uint32_t game;
  uint32_t notes;
  uint16_t width;
  uint16_t height;
  uint16_t depth;
  uint16_t layers;
  uint8_t mips;
  Shape shape;
  Dxgi dxgi;
  uint8_t tier;
  Swizzle swizzle;
  Guid guid;
  uint8_t family;
  uint8_t name_size;
  uint16_t id_size;
};

TextureHead read_head(Cursor& in) { return load<TextureHead>(in.bytes(sizeof(TextureHead)).data()); }

TextureInfo info_from(const TextureHead& head) {
  return {head.dxgi, head.width, head.height, head.mips, head.shape, head.layers, head.depth, head.swizzle};
}

}  // namespace

size_t RecordWriter::HashText::operator()(std::string_view text) const { return hash_of(text); }

ByteWriter& RecordWriter::begin(RecordKind kind, size_t size) {
  require(size <= max_body_size, "its description takes {} bytes, past the limit of {}", size, max_body_size);
  return out_.bytes(
      std::array{static_cast<uint8_t>(kind), static_cast<uint8_t>(size), static_cast<uint8_t>(size >> 8)});
}

size_t RecordWriter::shared_text(Texts& written, std::string_view text,
                                 std::string (*clean)(std::string_view)) {
  if (const auto found = written.find(text); found != written.end()) return found->second;
  const size_t offset = out_.size();
  const std::string cleaned = clean(text);
  begin(RecordKind::text, cleaned.size()).text(cleaned);
  return written.emplace(text, offset).first->second;
}

void RecordWriter::texture(const FoundTexture& texture) {
  const size_t folder = shared_text(folders_, texture.folder, safe_folder);
  const size_t game = shared_text(labels_, texture.game, printable);
  const size_t notes = shared_text(labels_, texture.notes, printable);
  const std::string name = safe_name(texture.name);
  const TextureInfo& info = texture.info;
  const TextureHead head{.identity = static_cast<uint32_t>(texture.identity ^ texture.identity >> 32),
                         .folder = static_cast<uint32_t>(out_.size() - folder),
                         .game = static_cast<uint32_t>(out_.size() - game),
                         .notes = static_cast<uint32_t>(out_.size() - notes),
                         .width = static_cast<uint16_t>(info.width),
                         .height = static_cast<uint16_t>(info.height),
                         .depth = static_cast<uint16_t>(info.depth),
                         .layers = static_cast<uint16_t>(info.layers),
                         .mips = static_cast<uint8_t>(info.mips),
                         .shape = info.shape,
                         .dxgi = info.dxgi,
                         .tier = texture.tier,
                         .swizzle = info.swizzle,
                         .guid = texture.guid,
                         .family = number_of(texture.family),
                         .name_size = static_cast<uint8_t>(name.size()),
                         .id_size = static_cast<uint16_t>(texture.id.size())};
  begin(RecordKind::texture, sizeof head + name.size() + texture.id.size() + texture.locator.size());
  out_.bytes(object_bytes(head)).text(name).text(texture.id).bytes(texture.locator);
  ++texture_count_;
}

void RecordWriter::problem(std::string_view entry, std::string_view reason) {
  entry = entry.substr(0, max_problem_text);
  reason = reason.substr(0, max_problem_text);
  begin(RecordKind::problem, 2 + entry.size() + reason.size()).u16(entry.size()).text(entry).text(reason);
}

void RecordWriter::fact(Bytes bytes) { begin(RecordKind::fact, bytes.size()).bytes(bytes); }

void RecordWriter::companion(std::string_view name, uint64_t stamp) {
  begin(RecordKind::companion, 8 + name.size()).u64(stamp).text(name);
}

ByteVector RecordWriter::take() {
  ByteVector records = out_.take();
  records.shrink_to_fit();
  *this = RecordWriter();
  return records;
}

Record::Record(Bytes records, size_t offset) : records_(records), offset_(offset) {
  Cursor in(records, "a record of the index");
  kind_ = RecordKind{in.seek(offset).u8()};
  body_ = in.bytes(in.u16());
}

size_t Record::end() const { return offset_ + record_header_size + body_.size(); }

std::string_view Record::text_before(uint32_t distance) const {
  return as_text(Record(records_, offset_ - distance).body_);
}

TextureInfo Record::texture_info() const {
  Cursor in(body_, "a texture record");
  const TextureInfo info = info_from(read_head(in));
  info.check();
  return info;
}

FoundTexture Record::texture() const {
  Cursor in(body_, "a texture record");
  const TextureHead head = read_head(in);
  require(head.family < families().size(), "the index names family {}", head.family);
  FoundTexture texture{.folder = text_before(head.folder),
                       .name = in.text(head.name_size),
                       .info = texture_info(),
                       .identity = head.identity,
                       .family = families()[head.family],
                       .game = text_before(head.game),
                       .id = in.text(head.id_size),
                       .guid = head.guid,
                       .tier = head.tier,
                       .notes = text_before(head.notes)};
  texture.locator = in.bytes(in.remaining());
  return texture;
}

Record::Problem Record::problem() const {
  Cursor in(body_, "a problem record");
  return {in.text(in.u16()), in.text(in.remaining())};
}

Record::Companion Record::companion() const {
  Cursor in(body_, "a companion record");
  return {in.u64(), in.text(in.remaining())};
}

uint8_t number_of(const Family* family) {
  return static_cast<uint8_t>(std::ranges::find(families(), family) - families().begin());
}

}  // namespace mipfs
