// clang-format off
#include "formats/pixels/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/pixels/plain.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include <cmath>
#include <limits>

#include "formats/pixels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mipfs::kernels::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<uint32_t> u32;
constexpr hn::ScalableTag<int32_t> i32;
constexpr hn::ScalableTag<float> f32;
using U32 = hn::Vec<decltype(u32)>;
using F32 = hn::Vec<decltype(f32)>;

/// Where each channel of the output comes from: red alone is shown as grey.
std::array<Channel, 4> sources_of(const PixelFormat& format) {
  const auto [red, green, blue, alpha] = format.rgba;
  if (green.bits == 0) return {red, red, red, alpha};
  return format.rgba;
}

uint32_t opaque_value(const PixelFormat& format, Sample sample) {
  if (sample == Sample::f32) return std::bit_cast<uint32_t>(1.0F);
  if (sample == Sample::f16) return 0x3C00;
  const uint32_t all_ones = sample == Sample::u8 ? 0xFF : 0xFFFF;
  return format.number == Number::snorm ? all_ones / 2 : all_ones;
}

/// `(v + 1) / 2`, rounded: the lowest two values both give 0, and zero gives the middle.
template <typename Signed>
HWY_INLINE U8 signed_to_unsigned(U8 samples) {
  const hn::ScalableTag<Signed> tag;
  const auto values = hn::BitCast(tag, samples);
  const auto lowered = hn::SaturatedAdd(values, hn::VecFromMask(tag, hn::Lt(values, hn::Zero(tag))));
  return bytes(hn::Xor(lowered, hn::Set(tag, std::numeric_limits<Signed>::min())));
}

/// For formats whose channels are already samples, and need only be moved.
void rearrange(const PixelFormat& format, Sample sample, const uint8_t* elements, size_t count,
               uint8_t* out) {
  const size_t sample_bytes = bytes_in(sample);
  const std::array<Channel, 4> sources = sources_of(format);
  const uint32_t opaque = format.has_alpha() ? 0 : opaque_value(format, sample);
  LaneBytes picks;
  LaneBytes constants;
  size_t stride = 0;
  for (size_t at = 0; at < picks.size(); stride += format.element_bytes) {
    for (size_t channel = 0; channel < 4; ++channel) {
      for (size_t byte = 0; byte < sample_bytes; ++byte, ++at) {
        const Channel source = sources[channel];
        picks[at] = source.bits == 0 ? no_byte : static_cast<uint8_t>(stride + source.shift / 8 + byte);
        constants[at] = channel == 3 ? static_cast<uint8_t>(opaque >> 8 * byte) : 0;
      }
    }
  }

  const U8 pick = repeat(picks);
  const U8 constant = repeat(constants);
  const bool is_signed = format.number == Number::snorm;
  for (const uint8_t* end = out + 4 * sample_bytes * count; out < end;
       out += 16 * lanes, elements += stride * lanes) {
    U8 pixels = hn::Or(shuffle(load_strided(elements, stride), pick), constant);
    if (is_signed)
      pixels =
          sample == Sample::u8 ? signed_to_unsigned<int8_t>(pixels) : signed_to_unsigned<int16_t>(pixels);
    hn::StoreU(pixels, u8, out);
  }
}

/// Turns one bit field of each element into a sample.
class Unpacker {
 public:
  Unpacker(const PixelFormat& format, Sample sample, Channel source, bool is_alpha) {
    // A float holds 24 bits exactly, which is more than any sample needs.
    const int bits = std::min<int>(source.bits, 24);
    const uint32_t largest = (1U << bits) - 1;
    const uint32_t one = opaque_value(format, sample);
    shift_ = source.shift + source.bits - bits;
    mask_ = largest;
    if (bits == 0) {
      absent_ = is_alpha ? one : 0;
    } else if (format.is_float()) {
      // The small floats are halves without the sign and the last bits of the fraction.
      scale_ = std::ldexp(1.0F, 15 - bits);
    } else {
      scale_ = static_cast<float>(one) / static_cast<float>(largest);
    }
  }

  HWY_INLINE U32 operator()(U32 elements) const {
    const U32 field = hn::And(hn::ShiftRightSame(elements, shift_), hn::Set(u32, mask_));
    const F32 scaled = hn::Mul(hn::ConvertTo(f32, hn::BitCast(i32, field)), hn::Set(f32, scale_));
    return hn::Or(hn::BitCast(u32, hn::NearestInt(scaled)), hn::Set(u32, absent_));
  }

 private:
  int shift_;
  uint32_t mask_;
  uint32_t absent_ = 0;
  float scale_ = 0;
};

template <typename Tag>
HWY_INLINE hn::Vec<Tag> load_unaligned(Tag tag, const uint8_t* from) {
  return hn::BitCast(tag, hn::LoadU(hn::Repartition<uint8_t, Tag>(), from));
}

template <typename Vector>
HWY_INLINE void store_unaligned(Vector vector, uint8_t* to) {
  const hn::Repartition<uint8_t, hn::DFromV<Vector>> tag;
  hn::StoreU(hn::BitCast(tag, vector), tag, to);
}

/// For formats of bit fields. Those of two bytes give 8-bit samples, and those of four give 16-bit ones.
void unpack(const PixelFormat& format, Sample sample, const uint8_t* elements, size_t count, uint8_t* out) {
  const std::array<Channel, 4> sources = sources_of(format);
  const Unpacker red(format, sample, sources[0], false);
  const Unpacker green(format, sample, sources[1], false);
  const Unpacker blue(format, sample, sources[2], false);
  const Unpacker alpha(format, sample, sources[3], true);
  for (size_t x = 0; x < count; x += hn::Lanes(u32)) {
    if (sample == Sample::u8) {
      const U32 packed = hn::PromoteTo(u32, load_unaligned(hn::Half<decltype(u16)>(), elements + 2 * x));
      const U32 colour =
          hn::Or3(red(packed), hn::ShiftLeft<8>(green(packed)), hn::ShiftLeft<16>(blue(packed)));
      store_unaligned(hn::Or(colour, hn::ShiftLeft<24>(alpha(packed))), out + 4 * x);
    } else {
      const U32 packed = load_unaligned(u32, elements + 4 * x);
      const U32 red_green = hn::Or(red(packed), hn::ShiftLeft<16>(green(packed)));
      const U32 blue_alpha = hn::Or(blue(packed), hn::ShiftLeft<16>(alpha(packed)));
      store_strided(u8, bytes(hn::InterleaveLower(u32, red_green, blue_alpha)), out + 8 * x, 32);
      store_strided(u8, bytes(hn::InterleaveUpper(u32, red_green, blue_alpha)), out + 8 * x + 16, 32);
    }
  }
}

void plain_row(const PixelFormat& format, const uint8_t* elements, size_t count, uint8_t* out) {
  const Sample sample = natural_sample(format);
  bool holds_samples = true;
  for (const Channel channel : format.rgba)
    holds_samples &= channel.bits == 0 || channel.bits == 8 * bytes_in(sample);
  (holds_samples ? rearrange : unpack)(format, sample, elements, count, out);
}

/// One vector of samples, as floats on which 1 is full brightness.
template <Sample Kind>
HWY_INLINE F32 load_floats(const uint8_t* samples) {
  if constexpr (Kind == Sample::f32) {
    return load_unaligned(f32, samples);
  } else {
    const auto stored = hn::PromoteTo(i32, load_unaligned(hn::Half<decltype(u16)>(), samples));
    if constexpr (Kind == Sample::u16) return hn::Mul(hn::ConvertTo(f32, stored), hn::Set(f32, 1.0F / 65535));
    // Negative halves and NaNs lie above infinity. Subnormals come out wrong, but round to zero either way.
    const auto positive = hn::IfThenZeroElse(hn::Gt(stored, hn::Set(i32, 0x7C00)), stored);
    return hn::BitCast(f32, hn::Add(hn::ShiftLeft<13>(positive), hn::Set(i32, (127 - 15) << 23)));
  }
}

template <Sample Kind>
void narrow(uint8_t* pixels, size_t count) {
  const hn::Rebind<uint8_t, decltype(f32)> narrowed;
  for (size_t at = 0; at < 4 * count; at += hn::Lanes(f32)) {
    const F32 values = load_floats<Kind>(pixels + bytes_in(Kind) * at);
    const F32 clamped = hn::Min(hn::IfThenElseZero(hn::Gt(values, hn::Zero(f32)), values), hn::Set(f32, 1));
    const auto rounded = hn::NearestInt(hn::Mul(clamped, hn::Set(f32, 255)));
    hn::StoreU(hn::U8FromU32(hn::BitCast(u32, rounded)), narrowed, pixels + at);
  }
}

void narrow_row(Sample sample, uint8_t* pixels, size_t count) {
  if (sample == Sample::u16) narrow<Sample::u16>(pixels, count);
  if (sample == Sample::f16) narrow<Sample::f16>(pixels, count);
  if (sample == Sample::f32) narrow<Sample::f32>(pixels, count);
}

}  // namespace
}  // namespace mipfs::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mipfs::kernels {

HWY_EXPORT(plain_row);
HWY_EXPORT(narrow_row);

void decode_plain(const PixelFormat& format, const uint8_t* elements, size_t count, uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(plain_row)(format, elements, count, out);
}

void narrow_to_u8(Sample sample, uint8_t* pixels, size_t count) {
  HWY_DYNAMIC_DISPATCH(narrow_row)(sample, pixels, count);
}

}  // namespace mipfs::kernels
#endif
