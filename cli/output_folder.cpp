#include "cli/output_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <array>

namespace mipfs {

OutputError::OutputError(const std::string& path)
    : std::system_error(errno, std::generic_category(), "cannot write " + path) {}

OutputFolder::OutputFolder(const Descriptor& root, std::string path) : path_(std::move(path)) {
  for (const std::filesystem::path& name : std::filesystem::path(path_)) {
    const int above = fd_ ? fd_.get() : root.get();
    const auto enter = [&] {
      return Descriptor(openat(above, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    };
    Descriptor below = enter();
    if (!below && errno == ENOENT && (mkdirat(above, name.c_str(), 0777) == 0 || errno == EEXIST))
      below = enter();
    if (!below && errno == ENOTDIR) {
      throw OutputError(fmt::format("{}, since '{}' is a file or a symbolic link", path_, name.native()));
    }
    if (!below) throw OutputError(path_);
    fd_ = std::move(below);
  }
}

std::optional<Descriptor> OutputFolder::existing(const std::string& name, uint64_t size) const {
  struct stat status{};
  if (fstatat(fd_.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
    if (errno == ENOENT) return std::nullopt;
    throw OutputError(path_ + "/" + name);
  }
  if (!S_ISREG(status.st_mode) || static_cast<uint64_t>(status.st_size) != size) return Descriptor();
  return Descriptor(openat(fd_.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
}

NewFile::NewFile(const OutputFolder& folder, std::string name) : folder_(folder), name_(std::move(name)) {
  for (unsigned attempt = 0; !fd_; ++attempt) {
    unfinished_name_ = fmt::format(".mipfs-{}-{}.part", gettid(), attempt);
    const int fd =
        openat(folder.fd_.get(), unfinished_name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0 && errno != EEXIST) throw OutputError(path());
    fd_ = Descriptor(fd);
  }
}

NewFile::~NewFile() {
  if (!unfinished_name_.empty()) unlinkat(folder_.fd_.get(), unfinished_name_.c_str(), 0);
}

void NewFile::append(Bytes bytes) {
  try {
    write_all(fd_.get(), bytes, "");
  } catch (const std::system_error& error) {
    errno = error.code().value();
    throw OutputError(path());
  }
}

void NewFile::finish(timespec modified) {
  const std::array<timespec, 2> times{modified, modified};
  futimens(fd_.get(), times.data());  // some file systems keep no times
  // A network file system may report a full disk only on closing.
  const int folder = folder_.fd_.get();
  if (close(fd_.release()) != 0 || renameat(folder, unfinished_name_.c_str(), folder, name_.c_str()) != 0) {
    throw OutputError(path());
  }
  unfinished_name_.clear();
}

}  // namespace mipfs
