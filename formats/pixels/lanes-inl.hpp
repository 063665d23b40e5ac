// Vector helpers for code that works on each 128-bit lane separately. Highway includes this once per target.
#if defined(MIPFS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MIPFS_LANES_INL
#undef MIPFS_LANES_INL
#else
#define MIPFS_LANES_INL
#endif

#include <hwy/highway.h>

#include "formats/pixels/fields.hpp"
#include "formats/pixels/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace mipfs::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<uint8_t> u8;
inline constexpr hn::ScalableTag<uint16_t> u16;
inline constexpr hn::ScalableTag<int16_t> i16;
using U8 = hn::Vec<decltype(u8)>;
using U16 = hn::Vec<decltype(u16)>;
using I16 = hn::Vec<decltype(i16)>;

/// Blocks in a vector.
inline constexpr size_t lanes = hn::MaxLanes(u8) / 16;
static_assert(pixel_step % (4 * lanes) == 0);

/// The same constant in every lane.
template <typename T, size_t Size>
HWY_INLINE auto repeat(const std::array<T, Size>& lane) {
  static_assert(sizeof lane == 16);
  return hn::LoadDup128(hn::ScalableTag<T>(), lane.data());
}

/// A pointer for each lane, such as to the table for the mode of that lane's block.
template <typename T>
struct PerLane {
  std::array<const T*, lanes> at;

  template <typename Member, std::same_as<T> Class>
  HWY_INLINE PerLane<Member> operator[](Member Class::* member) const {
    PerLane<Member> members;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lanes; ++lane) members.at[lane] = &(at[lane]->*member);
    return members;
  }

  HWY_INLINE auto operator[](size_t index) const {
    PerLane<typename T::value_type> items;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lanes; ++lane) items.at[lane] = &(*at[lane])[index];
    return items;
  }
};

template <typename T>
HWY_INLINE PerLane<T> every(const T* first, size_t stride) {
  PerLane<T> items;
#pragma GCC unroll 4
  for (size_t lane = 0; lane < lanes; ++lane) items.at[lane] = first + lane * stride;
  return items;
}

template <typename Tag, typename T>
HWY_INLINE hn::Vec<Tag> load_lanes(Tag tag, const T* const* at) {
  constexpr size_t count = hn::MaxLanes(Tag()) * sizeof(hn::TFromD<Tag>) / 16;
  if constexpr (count == 1) {
    return hn::LoadU(tag, reinterpret_cast<const hn::TFromD<Tag>*>(*at));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_lanes(half, at + count / 2), load_lanes(half, at));
  }
}

HWY_INLINE U8 gather(const PerLane<LaneBytes>& from) { return load_lanes(u8, from.at.data()); }
HWY_INLINE U16 gather(const PerLane<LaneWords>& from) { return load_lanes(u16, from.at.data()); }

/// Fills each lane from `stride` bytes further on than the one before.
HWY_INLINE U8 load_strided(const uint8_t* first, size_t stride) {
  return load_lanes(u8, every(first, stride).at.data());
}

template <typename Tag>
HWY_INLINE void store_strided(Tag tag, hn::Vec<Tag> bytes, uint8_t* first, size_t stride) {
  constexpr size_t count = hn::MaxLanes(Tag()) / 16;
  if constexpr (count == 1) {
    hn::StoreU(bytes, tag, first);
  } else {
    const hn::Half<Tag> half;
    store_strided(half, hn::LowerHalf(half, bytes), first, stride);
    store_strided(half, hn::UpperHalf(half, bytes), first + count / 2 * stride, stride);
  }
}

/// Picks bytes within each lane. An index is below 16, or has the bit of `no_byte` and gives zero.
template <typename Vector>
HWY_INLINE Vector shuffle(Vector from, U8 indices) {
  return hn::BitCast(hn::DFromV<Vector>(), hn::TableLookupBytesOr0(hn::BitCast(u8, from), indices));
}

template <typename Vector>
HWY_INLINE U16 words(Vector vector) {
  return hn::BitCast(u16, vector);
}

template <typename Vector>
HWY_INLINE I16 signed_words(Vector vector) {
  return hn::BitCast(i16, vector);
}

template <typename Vector>
HWY_INLINE U8 bytes(Vector vector) {
  return hn::BitCast(u8, vector);
}

/// `(a * b + 16384) >> 15`, of signed words.
HWY_INLINE U16 rounded_product(U16 a, U16 b) {
  return words(hn::MulFixedPoint15(signed_words(a), signed_words(b)));
}

HWY_INLINE U16 read(U8 blocks, const PerLane<WordFields>& fields) {
  return hn::Mul(words(shuffle(blocks, gather(fields[&WordFields::bytes]))),
                 gather(fields[&WordFields::scale]));
}

HWY_INLINE U8 read(U8 blocks, const PerLane<ByteFields>& fields) {
  const U16 even = hn::ShiftRight<8>(read(blocks, fields[&ByteFields::even]));
  const U16 both = hn::OrAnd(even, read(blocks, fields[&ByteFields::odd]), hn::Set(u16, 0xFF00));
  return hn::And(bytes(both), gather(fields[&ByteFields::mask]));
}

HWY_INLINE U8 read(U8 blocks, const PerLane<SingleBits>& bits) {
  const U8 holders = shuffle(blocks, gather(bits[&SingleBits::bytes]));
  return hn::Min(hn::And(holders, gather(bits[&SingleBits::mask])), hn::Set(u8, 1));
}

/// For fields that lie in the same place in every block.
template <typename Fields>
HWY_INLINE auto read_fixed(U8 blocks, const Fields& fields) {
  return read(blocks, every(&fields, 0));
}

}  // namespace mipfs::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
