#include "cache/listing.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <filesystem>
#include <set>
#include <thread>

#include "cache/posix.hpp"
#include "formats/codecs/checksum.hpp"
#include "formats/core/text.hpp"
#include "formats/family.hpp"

namespace mipfs {
namespace {

namespace fs = std::filesystem;
using std::chrono::system_clock;

/// In one path, as in the kernel.
constexpr int max_links = 40;

std::string joined(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
}

class Walk {
 public:
  explicit Walk(Listing& listing) : listing_(listing) {
    for (MountEntry& mount : mount_table()) {
      const bool is_ours = mount.type == mipfs_mount_type;
      if (is_ours && !lies_within(listing.root, mount.path)) mounts_.push_back(std::move(mount.path));
    }
  }

  void run(bool recursive) {
    list({"", listing_.root});
    while (recursive && !(folders_.empty() && linked_folders_.empty())) {
      // Links come last, so that a folder which is reached both ways keeps its real name.
      auto& queue = folders_.empty() ? linked_folders_ : folders_;
      const Folder folder = std::move(queue.front());
      queue.pop_front();
      try {
        list(folder);
      } catch (const std::system_error& error) {
        listing_.failures.push_back({folder.path, "the folder cannot be read: " + error.code().message()});
      }
    }
    outwait_newest_change();
  }

 private:
  struct Folder {
    std::string path;
    std::string real_path;
  };

  struct Details {
    struct stat status{};
    std::string link_target;
  };

  struct Close {
    void operator()(DIR* stream) const { closedir(stream); }
  };

  void list(const Folder& folder) {
    const std::unique_ptr<DIR, Close> stream(opendir(folder.real_path.c_str()));
    struct stat status{};
    const int fd = stream ? dirfd(stream.get()) : -1;
    if (fd < 0 || fstat(fd, &status) != 0) throw_errno(folder.real_path);
    if (!visited_.emplace(status.st_dev, status.st_ino).second) return;

    std::vector<FolderEntry> entries;
    std::vector<Details> details;
    for (auto& [name, type] : sorted_names(stream.get(), folder)) {
      if (auto found = examine(fd, folder, name, type)) {
        entries.push_back({std::move(name), S_ISDIR(found->status.st_mode)});
        details.push_back(*std::move(found));
      }
    }
    for (const Family* family : families()) family->prune(entries);
    const bool pruned = listing_.source == listing_.root;  // a file that was named is never left alone
    for (size_t at = 0; at < entries.size(); ++at) {
      if (!(pruned && entries[at].left_alone)) add(folder, entries[at].name, details[at]);
    }
  }

  static std::vector<std::pair<std::string, unsigned char>> sorted_names(DIR* stream, const Folder& folder) {
    std::vector<std::pair<std::string, unsigned char>> names;
    while (true) {
      errno = 0;
      const dirent* entry = readdir(stream);  // NOLINT(concurrency-mt-unsafe): the stream is this thread's
      if (entry == nullptr) break;
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name, entry->d_type);
    }
    if (errno != 0) throw_errno(folder.real_path);
    std::ranges::sort(names);
    return names;
  }

  /// Nothing for a FIFO, a device, a dangling link or a link that must not be followed.
  std::optional<Details> examine(int folder_fd, const Folder& folder, const std::string& name,
                                 unsigned char type) {
    Details details;
    if (type == DT_DIR) {
      details.status.st_mode = S_IFDIR;
      return details;
    }
    int result = fstatat(folder_fd, name.c_str(), &details.status, AT_SYMLINK_NOFOLLOW);
    if (result == 0 && S_ISLNK(details.status.st_mode)) {
      int links_left = max_links;
      details.link_target = resolve(folder.real_path, name, links_left);
      // Wine keeps a link to / in each of its prefixes.
      if (details.link_target.empty() || lies_within(listing_.root, details.link_target)) return {};
      result = stat(details.link_target.c_str(), &details.status);
    }
    if (result != 0 && errno != ENOENT) {
      const std::string reason = std::generic_category().message(errno);
      listing_.failures.push_back({joined(folder.path, name), "the file cannot be read: " + reason});
    }
    const bool usable = result == 0 && (S_ISREG(details.status.st_mode) || S_ISDIR(details.status.st_mode));
    return usable ? std::optional(std::move(details)) : std::nullopt;
  }

  /// Like `realpath` from the folder `real`, but it stops short of a mipfs mount, whose daemon may not be
  /// answering. Empty if it does, or if the path leads nowhere.
  fs::path resolve(fs::path real, const fs::path& path, int& links_left) const {
    for (const fs::path& name : path) {
      if (name.empty() || name == ".") continue;
      const fs::path next = name == ".." ? real.parent_path() : real / name;
      if (in_a_mount(next.native())) return {};
      std::error_code error;
      const fs::path target = fs::read_symlink(next, error);
      if (error == std::errc::invalid_argument) {
        real = next;
        continue;
      }
      if (error || links_left-- == 0) return {};
      real = resolve(real, target, links_left);
      if (real.empty()) return {};
    }
    return real;
  }

  void add(const Folder& folder, const std::string& name, const Details& details) {
    const struct stat& status = details.status;
    std::string path = joined(folder.path, name);
    if (!details.link_target.empty()) listing_.reach.push_back(details.link_target);
    if (!S_ISDIR(status.st_mode)) {
      listing_.files.push_back(
          {std::move(path), static_cast<uint64_t>(status.st_size), stamp_of(status), status.st_mtim});
      newest_change_ = std::max(newest_change_, std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
    } else if (!details.link_target.empty()) {
      linked_folders_.push_back({std::move(path), details.link_target});
    } else if (std::string real_path = joined(folder.real_path, name); !in_a_mount(real_path)) {
      folders_.push_back({std::move(path), std::move(real_path)});
    }
  }

  bool in_a_mount(std::string_view path) const {
    return std::ranges::any_of(mounts_, [&](const std::string& mount) { return lies_within(path, mount); });
  }

  /// File times advance in ticks of up to 10 ms, and a second write within one would keep the stamp.
  void outwait_newest_change() const {
    constexpr std::chrono::milliseconds tick(10);
    const auto now = system_clock::now();
    const time_t second = system_clock::to_time_t(now);
    if (newest_change_.first < second - 1 || newest_change_.first > second) return;
    const auto changed =
        system_clock::from_time_t(newest_change_.first) + std::chrono::nanoseconds(newest_change_.second);
    if (changed <= now) std::this_thread::sleep_for(changed + tick - now);
  }

  Listing& listing_;
  std::vector<std::string> mounts_;
  std::deque<Folder> folders_;
  std::deque<Folder> linked_folders_;
  std::set<std::pair<dev_t, ino_t>> visited_;
  std::pair<time_t, long> newest_change_{};
};

}  // namespace

uint64_t stamp_of(const struct stat& status) {
  const std::array<int64_t, 5> facts{status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return hash_of(object_bytes(facts)) | 1;
}

uint64_t Listing::digest() const {
  uint64_t digest = 0;
  for (const ListedFile& file : files) digest = hash_of(file.path, digest ^ file.stamp);
  for (const ListingFailure& failure : failures)
    digest = hash_of(failure.reason, hash_of(failure.path, digest));
  return digest;
}

std::optional<FileId> Listing::neighbour(FileId file, std::string_view name) const {
  const std::string_view path = files[file].path;
  const std::string_view folder = path.substr(0, path.rfind('/') + 1);
  auto other = std::ranges::lower_bound(files, folder, {}, &ListedFile::path);
  for (; other != files.end() && other->path.starts_with(folder); ++other) {
    if (equals_ignoring_case(std::string_view(other->path).substr(folder.size()), name)) {
      return static_cast<FileId>(other - files.begin());
    }
  }
  return std::nullopt;
}

Listing list_source(const std::string& source) {
  std::error_code error;
  const fs::path real = fs::canonical(source, error);
  if (error) throw std::system_error(error, source);
  const bool is_folder = fs::is_directory(real);

  Listing listing{real, is_folder ? real : real.parent_path(), {}, {}};
  Walk(listing).run(is_folder);
  std::ranges::sort(listing.files, {}, &ListedFile::path);
  if (!is_folder) {
    for (ListedFile& file : listing.files) file.scanned = file.path == real.filename();
    listing.failures.clear();
    listing.reach.clear();
  }
  listing.reach.push_back(real);
  return listing;
}

}  // namespace mipfs
