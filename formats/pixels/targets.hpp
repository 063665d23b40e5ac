#pragma once

// Which instruction sets the decoders are compiled for: AVX-512, AVX2, SSSE3 and plain C++ on x86-64, and
// NEON on arm64. Include this before any header of Highway.

// SSE4 adds nothing that the decoders use, and they need a vector size that is known when compiling.
#define HWY_DISABLED_TARGETS \
  (HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Under GCC before 12.3 Highway would fall back on vectors of one element, which cannot hold a block.
// The tests run the emulated 128-bit vectors like any other target.
#define HWY_BROKEN_EMU128 0

#include <hwy/targets.h>
