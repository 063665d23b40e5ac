#include "formats/tiling/convert.hpp"

#include <algorithm>
#include <array>

namespace mipfs::tiling {
namespace {

constexpr uint32_t opaque_bgra(uint32_t red, uint32_t green, uint32_t blue) {
  return 0xFF000000 | red << 16 | green << 8 | blue;
}

constexpr uint32_t widen(uint32_t value, unsigned bits) {
  return value << (8 - bits) | value >> (2 * bits - 8);
}

constexpr uint16_t swap_16(uint16_t word) { return byte_swap(word); }
constexpr uint32_t swap_32(uint32_t word) { return byte_swap(word); }
constexpr uint32_t swap_halves(uint32_t word) { return std::rotr(word, 16); }
constexpr uint16_t r5g5b5a1(uint16_t word) { return std::rotr(byte_swap(word), 1); }
constexpr uint16_t x1r5g5b5(uint16_t word) { return byte_swap(word) | 0x8000; }
constexpr uint32_t d24x8(uint32_t word) { return std::rotr(byte_swap(word), 8); }

constexpr uint32_t r6g5b5(uint16_t word) {
  const uint32_t pixel = byte_swap(word);
  return opaque_bgra(widen(pixel >> 10, 6), widen(pixel >> 5 & 31, 5), widen(pixel & 31, 5));
}

constexpr uint64_t b8r8g8r8(uint32_t word) {
  const auto [blue, first_red, green, second_red] = std::bit_cast<std::array<uint8_t, 4>>(word);
  return opaque_bgra(first_red, green, blue) | uint64_t{opaque_bgra(second_red, green, blue)} << 32;
}

constexpr uint64_t r8b8r8g8(uint32_t word) { return b8r8g8r8(swap_halves(swap_32(word))); }

struct Converter {
  WordSizes sizes;
  void (*words)(const uint8_t* from, uint8_t* to, size_t count);
};

template <typename In, typename Out, Out (*Convert)(In)>
void convert_words(const uint8_t* __restrict from, uint8_t* __restrict to, size_t count) {
  const auto convert_one = [&](size_t index) {
    store(to + index * sizeof(Out), Convert(load<In>(from + index * sizeof(In))));
  };
  // At -O2, GCC makes vector code only of loops whose length it knows.
  constexpr size_t batch = 64 / sizeof(In);
  size_t done = 0;
  for (; done + batch <= count; done += batch) {
    for (size_t index = 0; index < batch; ++index) convert_one(done + index);
  }
  for (; done < count; ++done) convert_one(done);
}

template <typename In, auto Convert, typename Out = decltype(Convert(In{}))>
constexpr Converter converter{{sizeof(In), sizeof(Out)}, convert_words<In, Out, Convert>};

Converter converter_for(Conversion conversion) {
  switch (conversion) {
    case Conversion::none:
      break;
    case Conversion::swap_16:
      return converter<uint16_t, swap_16>;
    case Conversion::swap_32:
      return converter<uint32_t, swap_32>;
    case Conversion::swap_halves:
      return converter<uint32_t, swap_halves>;
    case Conversion::r5g5b5a1:
      return converter<uint16_t, r5g5b5a1>;
    case Conversion::x1r5g5b5:
      return converter<uint16_t, x1r5g5b5>;
    case Conversion::d24x8:
      return converter<uint32_t, d24x8>;
    case Conversion::r6g5b5:
      return converter<uint16_t, r6g5b5>;
    case Conversion::b8r8g8r8:
      return converter<uint32_t, b8r8g8r8>;
    case Conversion::r8b8r8g8:
      return converter<uint32_t, r8b8r8g8>;
  }
  return {};
}

class Converted final : public ByteSource {
 public:
  Converted(SourcePtr stored, Converter converter)
      : ByteSource(stored->size() / converter.sizes.stored * converter.sizes.converted),
        stored_(std::move(stored)),
        converter_(converter) {}

  void verify() const override { stored_->verify(); }

  std::string origin(uint64_t offset) const override {
    return stored_->origin(offset / converter_.sizes.converted * converter_.sizes.stored);
  }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    const auto [in_size, out_size] = converter_.sizes;
    const uint64_t first = offset / out_size;
    const SharedBytes words =
        stored_->view(first * in_size, (ceil_div(offset + out.size(), out_size) - first) * in_size);
    const uint8_t* from = words.data();
    for (size_t skip = offset % out_size; !out.empty(); skip = 0) {
      size_t count = 1;
      size_t size = std::min(out_size - skip, out.size());
      if (size == out_size) {
        count = out.size() / out_size;
        size = count * out_size;
        converter_.words(from, out.data(), count);
      } else {
        std::array<uint8_t, sizeof(uint64_t)> cut_word{};
        converter_.words(from, cut_word.data(), 1);
        std::memcpy(out.data(), &cut_word.at(skip), size);
      }
      from += count * in_size;
      out = out.subspan(size);
    }
  }

  SourcePtr stored_;
  Converter converter_;
};

}  // namespace

WordSizes word_sizes(Conversion conversion) { return converter_for(conversion).sizes; }

SourcePtr convert(SourcePtr stored, Conversion conversion) {
  if (conversion == Conversion::none) return stored;
  return std::make_shared<Converted>(std::move(stored), converter_for(conversion));
}

}  // namespace mipfs::tiling
