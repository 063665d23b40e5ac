#include <algorithm>

#include "formats/codecs/oodle/description.hpp"
#include "formats/codecs/oodle/entropy.hpp"

namespace mipfs::oodle {
namespace {

constexpr size_t max_slots = 2048;
constexpr size_t state_count = 5;

/// By symbol, and 0 for an absent one. They add up to the number of slots.
using Weights = std::array<uint32_t, 256>;

struct alignas(8) Slot {
  uint8_t width;
  uint8_t symbol;
  uint16_t mask;  ///< `width` ones
  uint32_t base;
};
using Table = std::array<Slot, max_slots>;

void read_sparse(DescriptionReader& in, size_t state_bits, Weights& weights) {
  const size_t count = in.bits(3) + 1;
  const size_t width = in.bits(4);
  require(width >= 1 && width <= state_bits, "Oodle tANS weights are stored in {} bits, not 1 to {}", width,
          state_bits);
  const auto weight_of_next_symbol = [&]() -> uint32_t& {
    const size_t symbol = in.bits(8);
    require(weights[symbol] == 0, "an Oodle tANS table repeats symbol {}", symbol);
    return weights[symbol];
  };
  uint32_t weight = 0;
  int missing = 1 << state_bits;
  for (size_t i = 0; i < count; ++i) {
    uint32_t& entry = weight_of_next_symbol();
    weight += static_cast<uint32_t>(in.bits(width));
    require(weight != 0, "an Oodle tANS symbol has a weight of 0");
    entry = weight;
    missing -= static_cast<int>(weight);
  }
  const int least = std::max(2, static_cast<int>(weight));
  require(missing >= least, "the last Oodle tANS weight is {}, less than {}", missing, least);
  weight_of_next_symbol() = static_cast<uint32_t>(missing);
}

void read_grouped(DescriptionReader& in, size_t state_bits, Weights& weights) {
  const size_t k = in.bits(3);
  GroupedDescription description(in);
  const Bytes symbols = description.read_symbols(in);
  size_t average = 6;  // of the recent weights less one, times four
  size_t total = 0;
  for (size_t i = 0; i < symbols.size(); ++i) {
    const size_t width = k + description.unary_parts()[i];
    require(width <= 15, "an Oodle tANS weight has {} bits, more than 15", width);
    const size_t code = in.tail(width) - (size_t{1} << k);
    const size_t guess = average / 4;
    const size_t value = code <= 2 * guess ? guess + static_cast<size_t>(unfold_sign(code)) : code;
    average += std::min(value, 2 * guess) - guess;
    weights[symbols[i]] = static_cast<uint32_t>(value + 1);
    total += value + 1;
  }
  require(total == size_t{1} << state_bits, "Oodle tANS weights add up to {}, not {}", total,
          1 << state_bits);
}

/// A symbol of weight W numbers its slots from W up.
Slot make_slot(size_t symbol, uint32_t number, size_t state_bits) {
  const size_t width = state_bits - static_cast<size_t>(31 - __builtin_clz(number));
  return {.width = static_cast<uint8_t>(width),
          .symbol = static_cast<uint8_t>(symbol),
          .mask = static_cast<uint16_t>((1U << width) - 1),
          .base = (number << width) - (1U << state_bits)};
}

/// Symbols of weight 1 own the last slots. The others are dealt out over four lanes in front of those.
void fill_table(Weights& weights, size_t state_bits, Table& table) {
  constexpr size_t step = 16;
  std::array<uint8_t, max_slots + step> dealt;
  std::array<uint8_t, 256> rare;
  size_t dealt_count = 0;
  size_t rare_count = 0;
  for (size_t symbol = 0; symbol < weights.size(); ++symbol) {
    const size_t weight = weights[symbol];
    size_t written = 0;
    do {
      std::memset(&dealt[dealt_count + written], static_cast<int>(symbol), step);
      written += step;
    } while (written < weight);
    rare[rare_count] = static_cast<uint8_t>(symbol);
    rare_count += weight == 1 ? 1 : 0;
    dealt_count += weight == 1 ? 0 : weight;
  }
  Slot* slot = table.data();
  for (size_t lane = 0; lane < 4; ++lane) {
    for (size_t i = lane; i < dealt_count; i += 4)
      *slot++ = make_slot(dealt[i], weights[dealt[i]]++, state_bits);
  }
  for (size_t i = 0; i < rare_count; ++i) *slot++ = make_slot(rare[i], 1, state_bits);
}

using States = std::array<size_t, state_count>;

/// One symbol from each of the first `count` states. Every base plus its bits is a slot again.
template <typename Reader>
[[gnu::always_inline]] inline void take_turn(const Table& table, States& states, Reader& reader, uint8_t* out,
                                             size_t count) {
  uint64_t window = reader.peek();
#pragma GCC unroll 5
  for (size_t i = 0; i < state_count; ++i) {
    if (i == count) break;
    const Slot& slot = table[states[i]];
    const size_t width = slot.width;
    states[i] = slot.base + (window & slot.mask);
    window >>= width;
    reader.skip(width);
    out[i] = slot.symbol;
  }
}

void decode_symbols(const Table& table, size_t state_bits, Bytes data, MutableBytes out) {
  BitPair<Order::low_first> pair(data);
  States states{pair.forward.bits(state_bits), pair.backward.bits(state_bits), pair.forward.bits(state_bits),
                pair.backward.bits(state_bits), pair.forward.bits(state_bits)};
  uint8_t* next = out.data();
  size_t left = out.size() - state_count;
  for (; left >= 2 * state_count; left -= 2 * state_count, next += 2 * state_count) {
    take_turn(table, states, pair.forward, next, state_count);
    take_turn(table, states, pair.backward, next + state_count, state_count);
  }
  take_turn(table, states, pair.forward, next, left);
  if (left > state_count) take_turn(table, states, pair.backward, next + state_count, left - state_count);
  pair.require_met("tANS data");

  // The last five bytes travel as the states themselves.
#pragma GCC unroll 5
  for (size_t i = 0; i < state_count; ++i) {
    require(states[i] < 256, "a final Oodle tANS state is {}, which is not a byte", states[i]);
    next[left + i] = static_cast<uint8_t>(states[i]);
  }
}

}  // namespace

void decode_tans(Bytes body, MutableBytes out) {
  require(body.size() >= 8 && out.size() >= state_count,
          "an Oodle tANS array of {} bytes stored in {} is too small", out.size(), body.size());
  DescriptionReader in(body);
  require(in.bits(1) == 0, "the reserved bit of an Oodle tANS table is set");
  const size_t state_bits = in.bits(2) + 8;
  Weights weights{};
  if (in.bits(1) == 0) {
    read_sparse(in, state_bits, weights);
  } else {
    read_grouped(in, state_bits, weights);
  }
  const Bytes data = data_after(in, body);
  Table table;
  fill_table(weights, state_bits, table);
  decode_symbols(table, state_bits, data, out);
}

}  // namespace mipfs::oodle
