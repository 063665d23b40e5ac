#include "formats/codecs/zstd.hpp"

#include <zstd.h>

#include <new>

#include "formats/core/error.hpp"

namespace mipfs {
namespace {

/// Streaming allocates the window that a frame asks for, and the context keeps it.
constexpr int max_window_log = 22;

/// One for each thread, since making one runs CPUID, which costs a virtual machine more than a small frame.
ZSTD_DCtx* context() {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state(ZSTD_createDCtx(),
                                                                                ZSTD_freeDCtx);
  if (!state) throw std::bad_alloc();
  return state.get();
}

}  // namespace

void decode_zstd(Bytes packed, MutableBytes out) {
  const size_t size = ZSTD_decompressDCtx(context(), out.data(), out.size(), packed.data(), packed.size());
  if (ZSTD_isError(size)) fail("the Zstandard frame is damaged: {}", ZSTD_getErrorName(size));
  require(size == out.size(), "the Zstandard frame holds {} bytes, not the {} declared", size, out.size());
}

bool decode_zstd_start(Bytes packed, MutableBytes out) {
  ZSTD_DCtx* state = context();
  ZSTD_DCtx_reset(state, ZSTD_reset_session_only);
  ZSTD_DCtx_setParameter(state, ZSTD_d_windowLogMax, max_window_log);
  ZSTD_inBuffer from{packed.data(), packed.size(), 0};
  ZSTD_outBuffer to{out.data(), out.size(), 0};
  return !ZSTD_isError(ZSTD_decompressStream(state, &to, &from)) && to.pos == out.size();
}

}  // namespace mipfs
