// libzip parses the directory, once, at scan time. A handle takes 3 us and 300 bytes an entry to open
// and serves one thread, so reads do without: the index keeps where each entry's bytes lie.
#include "formats/forza/zip_directory.hpp"

#include <zip.h>

#include <algorithm>
#include <exception>

#include "formats/core/cursor.hpp"

namespace mipfs::forza {
namespace {

constexpr uint16_t data_offset_field = 0x1123;
constexpr size_t local_header_size = 30;
constexpr size_t end_record_size = 22;

void clear_utf8_flags(MutableBytes directory) {
  constexpr size_t high_flags_at = 9;
  constexpr uint8_t utf8_flag = 0x08;
  for (size_t at = 0; (at = as_text(directory).find("PK\1\2", at)) != std::string_view::npos; ++at) {
    if (at + high_flags_at < directory.size()) directory[at + high_flags_at] &= uint8_t{0xFF ^ utf8_flag};
  }
}

/// Lets libzip read a `ByteSource`.
class ZipInput {
 public:
  explicit ZipInput(const ByteSource& file) : file_(file) { zip_error_init(&error_); }

  static zip_int64_t serve(void* input, void* data, zip_uint64_t size, zip_source_cmd_t command) noexcept {
    auto& self = *static_cast<ZipInput*>(input);
    try {
      return self.handle(data, size, command);
    } catch (...) {
      self.failure_ = std::current_exception();
      return self.refuse();
    }
  }

  /// libzip refuses a whole archive if one name is marked as UTF-8 and is not, or holds a control
  /// character. Without the mark it judges each name by itself. False if the marks were hidden already.
  bool hide_utf8_marks() { return !std::exchange(hiding_utf8_marks_, true); }

  /// Throws what a read threw, which could not pass through libzip.
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  /// libzip has no call that gives an entry's offset, but opening an entry starts with a seek to its
  /// local header. So this notes that seek and refuses it, which also spares the read.
  std::optional<uint64_t> header_offset(zip_t* archive, zip_uint64_t index) {
    noting_seek_ = true;
    if (zip_file_t* opened = zip_fopen_index(archive, index, ZIP_FL_COMPRESSED)) zip_fclose(opened);
    return std::exchange(noting_seek_, false) ? std::nullopt : std::optional(position_);
  }

 private:
  zip_int64_t handle(void* data, zip_uint64_t size, zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_READ:
        return read({static_cast<uint8_t*>(data), size});
      case ZIP_SOURCE_SEEK:
        return seek(data, size);
      case ZIP_SOURCE_TELL:
        return static_cast<zip_int64_t>(position_);
      case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = file_.size();
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&error_, data, size);
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      default:
        return 0;  // open, close and free
    }
  }

  zip_int64_t seek(void* data, zip_uint64_t size) {
    const zip_int64_t target = zip_source_seek_compute_offset(position_, file_.size(), data, size, &error_);
    if (target < 0) return -1;
    position_ = static_cast<uint64_t>(target);
    return std::exchange(noting_seek_, false) ? refuse() : 0;
  }

  /// libzip reads the directory a field at a time, hence the window.
  zip_int64_t read(MutableBytes out) {
    const size_t size = std::min<uint64_t>(out.size(), file_.size() - position_);
    constexpr size_t window_size = 64 << 10;
    if (size >= window_size / 4) {
      file_.read(position_, out.first(size));
    } else if (size > 0) {
      if (position_ < window_at_ || !fits(position_ - window_at_, size, window_.size())) {
        window_ = file_.view(position_, std::min<uint64_t>(window_size, file_.size() - position_));
        window_at_ = position_;
      }
      std::memcpy(out.data(), window_.data() + (position_ - window_at_), size);
    }
    if (hiding_utf8_marks_) clear_utf8_flags(out.first(size));
    position_ += size;
    return static_cast<zip_int64_t>(size);
  }

  zip_int64_t refuse() {
    zip_error_set(&error_, ZIP_ER_READ, 0);
    return -1;
  }

  const ByteSource& file_;
  uint64_t position_ = 0;
  SharedBytes window_;
  uint64_t window_at_ = 0;
  bool noting_seek_ = false;
  bool hiding_utf8_marks_ = false;
  zip_error_t error_{};
  std::exception_ptr failure_;
};

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open_archive(ZipInput& input) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_function_create(ZipInput::serve, &input, &error);
  if (source == nullptr) throw std::bad_alloc();
  Archive archive(zip_open_from_source(source, ZIP_RDONLY, &error), zip_discard);
  if (!archive) zip_source_free(source);
  input.rethrow_failure();
  if (archive) return archive;

  const int code = zip_error_code_zip(&error);
  if (code == ZIP_ER_INCONS && input.hide_utf8_marks()) return open_archive(input);
  if (code == ZIP_ER_MEMORY) throw std::bad_alloc();
  require(code != ZIP_ER_NOZIP,
          "the zip has no directory in its place: it is cut short, has other bytes in front, or is no zip");
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  fail("the zip's directory is damaged: {}", reason);
}

std::optional<uint32_t> noted_data_offset(zip_t* archive, zip_uint64_t index) {
  zip_uint16_t size = 0;
  const uint8_t* field =
      zip_file_extra_field_get_by_id(archive, index, data_offset_field, 0, &size, ZIP_FL_CENTRAL);
  return field != nullptr && size == 4 ? std::optional(load<uint32_t>(field)) : std::nullopt;
}

}  // namespace

std::vector<ZipEntry> read_zip_directory(const ByteSource& file, bool (*wanted)(std::string_view name)) {
  // libzip would take an empty file for an empty archive.
  require(file.size() >= end_record_size, "the zip is cut short: it has {} bytes", file.size());
  ZipInput input(file);
  const Archive archive = open_archive(input);

  std::vector<ZipEntry> entries;
  const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(archive.get(), 0));
  for (zip_uint64_t index = 0; index < count; ++index) {
    zip_stat_t stat;
    if (zip_stat_index(archive.get(), index, 0, &stat) != 0) throw std::bad_alloc();
    if (!wanted(stat.name)) continue;
    entries.push_back({.name = stat.name,
                       .header_offset = input.header_offset(archive.get(), index).value_or(file.size()),
                       .packed_size = stat.comp_size,
                       .size = stat.size,
                       .crc = stat.crc,
                       .method = stat.comp_method,
                       .encrypted = stat.encryption_method != ZIP_EM_NONE,
                       .noted_data_offset = noted_data_offset(archive.get(), index)});
  }
  if (!std::ranges::is_sorted(entries, {}, &ZipEntry::header_offset)) {
    std::ranges::sort(entries, {}, &ZipEntry::header_offset);
  }
  return entries;
}

uint64_t find_zip_data(const ByteSource& file, const ZipEntry& entry) {
  std::array<uint8_t, local_header_size> header{};
  if (fits(entry.header_offset, header.size(), file.size())) file.read(entry.header_offset, header);
  Cursor in(header, "the local header");
  if (in.text(4) == "PK\3\4") return entry.header_offset + header.size() + in.at(26).u16() + in.at(28).u16();
  // Some of the older games' zips have no local headers at all.
  if (entry.noted_data_offset) return *entry.noted_data_offset;
  fail("there is no local header where the zip's directory says");
}

}  // namespace mipfs::forza
