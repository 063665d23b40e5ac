#include "formats/core/bytes.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace mipfs {
namespace {

constexpr size_t huge_page = size_t{2} << 20;

void* allocate(size_t size) {
  if (size < huge_page) return std::malloc(std::max<size_t>(size, 1));
  // Faulting a large buffer in 4 KiB at a time costs more than most codecs take to fill it.
  void* bytes = nullptr;
  if (posix_memalign(&bytes, huge_page, size) != 0) return nullptr;
  madvise(bytes, size / huge_page * huge_page, MADV_HUGEPAGE);
  return bytes;
}

}  // namespace

Buffer::Buffer(size_t size) : data_(static_cast<uint8_t*>(allocate(size))), size_(size) {
  if (!data_) throw std::bad_alloc();
}

SharedBytes::SharedBytes(Buffer buffer) {
  auto owner = std::make_shared<const Buffer>(std::move(buffer));
  bytes_ = *owner;
  owner_ = std::move(owner);
}

}  // namespace mipfs
