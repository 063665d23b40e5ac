// libmspack offers its LZX decoder only for whole file formats. XMemCompress frames are the data blocks of a
// cabinet by another name, so they are put in a cabinet in memory.
#include "formats/codecs/lzx.hpp"

#include <mspack.h>

#include <algorithm>
#include <new>
#include <vector>

#include "formats/core/byte_writer.hpp"
#include "formats/core/cursor.hpp"

namespace mipfs {
namespace {

constexpr size_t full_frame = 32768;
constexpr size_t longest_match = 257;

struct Frame {
  Bytes packed;
  size_t size = 0;
  bool is_cut = false;  ///< the input ended inside it
};

/// The frames that hold the first `size` bytes, or as many of them as there are.
std::vector<Frame> frames_of(Bytes packed, size_t size) {
  constexpr size_t longest_frame_header = 5;
  std::vector<Frame> frames;
  Cursor in(packed, "the LZX stream", std::endian::big);
  while (frames.size() * full_frame < size && in.remaining() >= longest_frame_header) {
    const bool has_size = packed[in.position()] == 0xFF;
    const size_t frame_size = has_size ? in.skip(1).u16() : full_frame;
    const size_t packed_size = in.u16();
    if (packed_size == 0) break;
    const Bytes bytes = in.bytes(std::min(packed_size, in.remaining()));
    frames.push_back({bytes, frame_size, bytes.size() < packed_size});
    if (frame_size != full_frame) break;
  }
  return frames;
}

size_t decoded_size(std::span<const Frame> frames) {
  return frames.empty() ? 0 : (frames.size() - 1) * full_frame + frames.back().size;
}

/// A cabinet with one file: the first `file_size` bytes of the frames.
ByteVector cabinet_of(std::span<const Frame> frames, size_t file_size) {
  constexpr uint32_t files_at = 44;
  constexpr uint32_t blocks_at = files_at + 18;
  constexpr uint16_t lzx_with_17_bit_window = 0x1103;
  ByteWriter cabinet;
  cabinet.text("MSCF").zeros(12).u32(files_at).zeros(4).u8(3).u8(1).u16(1).u16(1).zeros(6);
  cabinet.u32(blocks_at).u16(frames.size()).u16(lzx_with_17_bit_window);
  cabinet.u32(file_size).zeros(12).text("x").u8(0);
  // libmspack joins the blocks again, but learns that the last frame is short only on reading the last block.
  // Each block starts a word early, so that this has happened by the time it starts on that frame.
  Bytes carried;
  for (const Frame& frame : frames) {
    const size_t held_back = &frame == &frames.back() ? 0 : std::min<size_t>(2, frame.packed.size());
    const Bytes own = frame.packed.first(frame.packed.size() - held_back);
    cabinet.u32(0).u16(carried.size() + own.size()).u16(frame.size).bytes(carried).bytes(own);
    carried = frame.packed.last(held_back);
  }
  return cabinet.take();
}

/// What libmspack takes for an open file.
struct MemoryFile : mspack_file {
  MutableBytes bytes;
  size_t position = 0;

  static MemoryFile& of(mspack_file* file) { return *static_cast<MemoryFile*>(file); }

  /// Passes over up to `size` bytes.
  MutableBytes advance(int size) {
    const MutableBytes piece =
        bytes.subspan(position, std::min(static_cast<size_t>(size), bytes.size() - position));
    position += piece.size();
    return piece;
  }
};

void ignore_message(mspack_file* /*file*/, const char* /*format*/, ...) {}

struct MemorySystem : mspack_system {
  MemorySystem(MutableBytes cabinet, MutableBytes out)
      : mspack_system{}, input{{}, cabinet}, output{{}, out} {
    open = [](mspack_system* system, const char* /*name*/, int mode) -> mspack_file* {
      auto* self = static_cast<MemorySystem*>(system);
      return mode == MSPACK_SYS_OPEN_READ ? &self->input : &self->output;
    };
    close = [](mspack_file* /*file*/) {};
    read = [](mspack_file* file, void* to, int size) {
      const Bytes piece = MemoryFile::of(file).advance(size);
      std::memcpy(to, piece.data(), piece.size());
      return static_cast<int>(piece.size());
    };
    write = [](mspack_file* file, void* from, int size) {
      const MutableBytes piece = MemoryFile::of(file).advance(size);
      std::memcpy(piece.data(), from, piece.size());
      return static_cast<int>(piece.size());
    };
    seek = [](mspack_file* file, off_t offset, int mode) {
      MemoryFile& self = MemoryFile::of(file);
      if (mode != MSPACK_SYS_SEEK_START || static_cast<size_t>(offset) > self.bytes.size()) return -1;
      self.position = static_cast<size_t>(offset);
      return 0;
    };
    tell = [](mspack_file* file) { return static_cast<off_t>(MemoryFile::of(file).position); };
    message = ignore_message;
    // Zeroed, since a damaged stream can copy from a part of the window that it never wrote.
    alloc = [](mspack_system* /*system*/, size_t size) { return std::calloc(1, size); };
    free = [](void* bytes) { std::free(bytes); };
    copy = [](void* from, void* to, size_t size) { std::memcpy(to, from, size); };
  }

  MemoryFile input;
  MemoryFile output;
};

/// Fills `out` with the start of the frames, and returns libmspack's error code.
int extract(std::span<const Frame> frames, MutableBytes out) {
  ByteVector bytes = cabinet_of(frames, out.size());
  MemorySystem system(bytes, out);
  mscab_decompressor* decoder = mspack_create_cab_decompressor(&system);
  if (decoder == nullptr) throw std::bad_alloc();
  mscabd_cabinet* cabinet = decoder->open(decoder, "");
  const int error =
      cabinet == nullptr ? decoder->last_error(decoder) : decoder->extract(decoder, cabinet->files, "");
  if (cabinet != nullptr) decoder->close(decoder, cabinet);
  mspack_destroy_cab_decompressor(decoder);
  if (error == MSPACK_ERR_NOMEMORY) throw std::bad_alloc();
  return error;
}

}  // namespace

void decode_lzx(Bytes packed, MutableBytes out) {
  if (out.empty()) return;
  const std::vector<Frame> frames = frames_of(packed, out.size());
  require(frames.size() <= UINT16_MAX, "the LZX stream has {} frames, past the limit of 65535",
          frames.size());
  require(frames.empty() || !frames.back().is_cut, "the LZX stream is cut short in frame {}", frames.size());
  require(decoded_size(frames) == out.size(), "the LZX frames hold {} bytes, not the {} declared",
          decoded_size(frames), out.size());
  require(extract(frames, out) == MSPACK_ERR_OK, "the LZX stream is damaged");
}

bool decode_lzx_start(Bytes packed, MutableBytes out) {
  if (out.empty()) return true;
  std::vector<Frame> frames = frames_of(packed, out.size());
  if (decoded_size(frames) < out.size() || frames.size() > UINT16_MAX) return false;

  // libmspack decodes only whole frames, so the last is declared shorter than it is. The margin covers the
  // bytes that may then come out wrong: ten that escape the 0xE8 translation, or one match that it
  // makes up from zeros where the input is cut.
  Frame& last = frames.back();
  const size_t real_size = last.size;
  const size_t enough = out.size() - (frames.size() - 1) * full_frame + longest_match;
  // An attempt spends most of its time on the code tables, so none is made that will probably run dry.
  constexpr size_t usual_table_bytes = 512;
  if (last.is_cut && last.packed.size() < enough + usual_table_bytes) return false;
  // libmspack refuses a frame that ends inside a match. After a few of those the data is so repetitive that
  // the whole frame takes no longer.
  for (const size_t extra : {0U, 1U, 11U, 45U}) {
    if (enough + extra >= real_size) break;
    last.size = enough + extra;
    const int error = extract(frames, out);
    if (error != MSPACK_ERR_DECRUNCH) return error == MSPACK_ERR_OK;
  }
  last.size = real_size;
  return !last.is_cut && extract(frames, out) == MSPACK_ERR_OK;
}

}  // namespace mipfs
