#include "cache/index_store.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <algorithm>
#include <climits>

#include "formats/codecs/checksum.hpp"

namespace mipfs {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".mipfs-index";
constexpr std::string_view unfinished_mark = ".mipfs-index-";

Descriptor open_for_reading(const fs::path& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW));
}

/// A saved index is replaced but never written to, so the mapping stays whole.
SharedBytes map(const Descriptor& file) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) throw_errno("the index");
  require(S_ISREG(status.st_mode) && status.st_uid == geteuid(), "the index is not a file of this user's");
  const auto size = static_cast<size_t>(status.st_size);
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.get(), 0);
  if (address == MAP_FAILED) throw_errno("the index");
  return {std::shared_ptr<void>(address, [size](void* mapped) { munmap(mapped, size); }),
          {static_cast<const uint8_t*>(address), size}};
}

SharedBytes in_memory(const IndexImage& image) {
  size_t size = 0;
  image.write([&](Bytes block) { size += block.size(); });
  Buffer bytes(size);
  image.write([next = bytes.data()](Bytes block) mutable { next = std::ranges::copy(block, next).out; });
  return SharedBytes(std::move(bytes));
}

bool source_is_gone(const Descriptor& index) {
  std::array<uint8_t, sizeof(IndexHeader) + PATH_MAX> start{};
  if (pread(index.get(), start.data(), start.size(), 0) < 0) return false;
  const auto header = load<IndexHeader>(start.data());
  if (header.magic != index_magic || header.source_size > PATH_MAX) return true;
  const std::string source(as_text(start).substr(sizeof header, header.source_size));
  return access(source.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

void make_private_folders(const fs::path& folder) {
  if (folder.has_relative_path() && !fs::exists(folder.parent_path()))
    make_private_folders(folder.parent_path());
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) throw_errno(folder.native());
}

}  // namespace

fs::path default_index_folder() {
  if (const char* cache = secure_getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') {
    return fs::path(cache) / "mipfs";
  }
  const char* home = secure_getenv("HOME");
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache/mipfs" : fs::path();
}

IndexStore::IndexStore(const fs::path& folder, const Listing& listing) {
  if (folder.empty()) return;
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(folder, error), error);
  const auto holds_folder = [&](const std::string& place) { return lies_within(real.native(), place); };
  if (error || std::ranges::any_of(listing.reach, holds_folder)) return;
  path_ = real / fmt::format("{:016x}{}", hash_of(listing.source), extension);
}

std::optional<Index> IndexStore::load() const {
  const Descriptor file = open_for_reading(path_);
  if (!file) return std::nullopt;
  try {
    return Index(map(file));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

Index IndexStore::save(IndexImage image) const {
  Descriptor file;
  try {
    if (!path_.empty()) file = write_file(image);
  } catch (const std::system_error&) {
    file = {};
  }
  if (!file) return Index(in_memory(image));
  // The records go before the mapping brings them back.
  image = {};
  malloc_trim(0);
  return Index(map(file));
}

Descriptor IndexStore::write_file(const IndexImage& image) const {
  make_private_folders(path_.parent_path());
  remove_leftovers();
  std::string unfinished = path_.native() + "-XXXXXX";
  Descriptor file(mkostemp(unfinished.data(), O_CLOEXEC));
  if (!file) throw_errno(unfinished);
  try {
    flock(file.get(), LOCK_EX);  // tells it from a leftover
    // No fsync: after a power cut the checksum finds the damage.
    image.write([&](Bytes block) { write_all(file.get(), block, unfinished); });
    fs::rename(unfinished, path_);
  } catch (const std::system_error&) {
    unlink(unfinished.c_str());
    throw;
  }
  return file;
}

void IndexStore::remove_leftovers() const {
  for (const fs::directory_entry& entry : fs::directory_iterator(path_.parent_path())) {
    const std::string suffix = entry.path().extension();
    const bool unfinished = suffix.starts_with(unfinished_mark);
    if (!unfinished && suffix != extension) continue;
    const Descriptor file = open_for_reading(entry.path());
    if (file && (unfinished ? flock(file.get(), LOCK_SH | LOCK_NB) == 0 : source_is_gone(file))) {
      unlink(entry.path().c_str());
    }
  }
}

}  // namespace mipfs
