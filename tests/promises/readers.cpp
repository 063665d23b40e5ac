#include "tests/promises/readers.hpp"

#include <fcntl.h>

#include "cache/posix.hpp"

namespace mipfs::testing {

Readers::Readers(const Sandbox& box, const Files& tree) : box_(box) {
  for (const File& file : tree) files_.push_back(&file);
}

void Readers::start(std::function<void(Random&)> step) {
  threads_.emplace_back([step = std::move(step), seed = threads_.size()](const std::stop_token& stop) {
    for (Random random(seed); !stop.stop_requested();) step(random);
  });
}

void Readers::stop() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
}

void Readers::read(const File& file, size_t offset, size_t size) {
  const Descriptor fd(open((box_ / file.first).c_str(), O_RDONLY | O_CLOEXEC));
  Buffer bytes(size);
  const ssize_t got = pread(fd.get(), bytes.data(), size, static_cast<off_t>(offset));
  posix_fadvise(fd.get(), 0, 0, POSIX_FADV_DONTNEED);
  if (got < 0 && mount_is_ending_) return;
  const std::string_view right = as_text(file.second).substr(offset, size);
  // An error after the first page makes a short read.
  const bool whole = got == std::ssize(right) || (got > 0 && mount_is_ending_);
  if (whole && right.starts_with(as_text(bytes).substr(0, static_cast<size_t>(got)))) {
    ++reads_;
    bytes_read_ += static_cast<size_t>(got);
  } else if (failures_++ < 10) {
    ADD_FAILURE() << right.size() << " bytes at " << offset << " of " << file.first << " are wrong: got "
                  << got;
  }
}

unsigned number_from_environment(const char* name, unsigned otherwise) {
  const char* text = secure_getenv(name);
  return text != nullptr ? static_cast<unsigned>(std::stoul(text)) : otherwise;
}

}  // namespace mipfs::testing
