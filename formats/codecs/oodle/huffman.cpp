#include <algorithm>
#include <bitset>

#include "formats/codecs/oodle/description.hpp"
#include "formats/codecs/oodle/entropy.hpp"

namespace mipfs::oodle {
namespace {

constexpr size_t max_length = 11;
constexpr size_t table_size = size_t{1} << max_length;

/// Indexed by the next 11 bits: the length of the codeword that they start with, and its symbol above that.
using Table = std::array<uint16_t, table_size>;

constexpr auto mirrored = [] {
  std::array<uint16_t, table_size> all{};
  for (size_t i = 1; i < table_size; ++i)
    all[i] = static_cast<uint16_t>(all[i / 2] / 2 | (i % 2) << (max_length - 1));
  return all;
}();

/// A canonical code: its symbols by length, each length in the order of the description.
class Code {
 public:
  /// No symbol may be added twice.
  void add(size_t symbol, int length) {
    const auto row = static_cast<size_t>(length - 1);
    require(row < max_length, "an Oodle Huffman codeword has {} bits, not 1 to 11", length);
    symbols_[row][counts_[row]++] = static_cast<uint8_t>(symbol);
  }

  void fill(Table& table) const {
    size_t space = 0;
    for (size_t row = 0; row < max_length; ++row) space += counts_[row] * (table_size >> (row + 1));
    require(space == table_size, "an Oodle Huffman code is not complete: it fills {} of 2048 places", space);

    // Codewords arrive lowest bit first, so the table for one more bit starts as two copies of the last.
    // That writes each codeword once, however short it is.
    size_t codeword = 0;
    table[0] = 0;
#pragma GCC unroll 11
    for (size_t row = 0; row < max_length; ++row) {
      const size_t filled = size_t{1} << row;
      std::copy_n(table.data(), filled, table.data() + filled);
      for (const size_t symbol : Bytes(symbols_[row].data(), counts_[row])) {
        table[mirrored[codeword]] = static_cast<uint16_t>(symbol << 8 | (row + 1));
        codeword += table_size >> (row + 1);
      }
    }
  }

 private:
  std::array<size_t, max_length> counts_{};
  std::array<std::array<uint8_t, 256>, max_length> symbols_;
};

void read_sparse(DescriptionReader& in, size_t count, Code& code) {
  require(count != 0, "an Oodle Huffman code has no symbols");
  const size_t width = in.bits(3);
  require(width <= 4, "Oodle Huffman lengths are stored in {} bits, more than 4", width);
  std::bitset<256> seen;
  for (size_t i = 0; i < count; ++i) {
    const size_t symbol = in.bits(8);
    require(!seen[symbol], "an Oodle Huffman code repeats symbol {}", symbol);
    seen[symbol] = true;
    code.add(symbol, static_cast<int>(in.bits(width)) + 1);
  }
}

void read_alternating(DescriptionReader& in, Code& code) {
  const size_t k = in.bits(2);
  int average = 32;  // of the recent lengths, times four
  size_t symbol = 0;
  for (bool present = in.bits(1) != 0; symbol < 256; present = !present) {
    const size_t end = symbol + in.golomb(1, 7, "stretch of symbols") + 1;
    require(end <= 256, "the stretches of an Oodle Huffman code end at {}, not 256", end);
    for (; present && symbol < end; ++symbol) {
      const size_t high = in.unary(size_t{20} >> k, "Huffman length");
      const int length = (average + 2) / 4 + unfold_sign(high << k | in.bits(k));
      code.add(symbol, length);
      average = (3 * average + 2) / 4 + length;
    }
    symbol = end;
  }
}

void read_grouped(DescriptionReader& in, Code& code) {
  const size_t k = in.bits(2);
  GroupedDescription description(in);
  const Bytes high = description.unary_parts();
  DescriptionReader low = in;
  in.skip(high.size() * k);
  const Bytes symbols = description.read_symbols(in);
  int average = 30;             // never negative, since no length is below 1
  constexpr size_t batch = 19;  // of low parts, which have at most 3 bits
  for (size_t first = 0; first < symbols.size(); first += batch) {
    uint64_t window = low.peek();
    low.skip(batch * k);
    for (size_t i = first; i < std::min(first + batch, symbols.size()); ++i) {
      window = std::rotl(window, static_cast<int>(k));
      const int change = unfold_sign(size_t{high[i]} << k | field(window, 0, k));
      code.add(symbols[i], (average >> 2) + 1 + change);
      average += change;
    }
  }
}

/// Three readers that take turns at the symbols of `out`.
struct Part {
  Part(Cursor in, MutableBytes symbols)
      : first_size(in.u16()), first(in.bytes(first_size)), pair(rest_of(in)), out(symbols) {}

  size_t first_size;
  BitReader<Order::low_first, Direction::forward> first;
  BitPair<Order::low_first> pair;
  MutableBytes out;
};

/// Five codewords fit into what a reader can peek at.
constexpr size_t turns_per_round = 5;
constexpr size_t round_size = 3 * turns_per_round;

/// Decodes whole rounds, and returns how many symbols of each part that makes. A lookup has to wait for the
/// one before it in its reader, so speed comes from keeping the readers of all parts busy at once.
template <size_t count>
size_t decode_rounds(const Table& table, std::array<Part, count>& parts) {
  // A 1 at the top of each window moves down with the shifts, and so counts them.
  constexpr uint64_t marker = uint64_t{1} << 63;
  const auto bits_taken = [](uint64_t window) { return static_cast<size_t>(__builtin_clzll(window)); };
  const size_t size = parts.back().out.size() / round_size * round_size;
  for (size_t done = 0; done < size; done += round_size) {
    std::array<std::array<uint64_t, 3>, count> windows;
    std::array<uint8_t*, count> out;
#pragma GCC unroll 2
    for (size_t p = 0; p < count; ++p) {
      const Part& part = parts[p];
      windows[p] = {part.first.peek() | marker, part.pair.backward.peek() | marker,
                    part.pair.forward.peek() | marker};
      out[p] = part.out.data() + done;
    }
#pragma GCC unroll 15
    for (size_t i = 0; i < round_size; ++i) {
#pragma GCC unroll 2
      for (size_t p = 0; p < count; ++p) {
        uint64_t& window = windows[p][i % 3];
        const uint32_t entry = table[window % table_size];
        window >>= entry % 64;
        out[p][i] = static_cast<uint8_t>(entry >> 8);
      }
    }
#pragma GCC unroll 2
    for (size_t p = 0; p < count; ++p) {
      parts[p].first.skip(bits_taken(windows[p][0]));
      parts[p].pair.backward.skip(bits_taken(windows[p][1]));
      parts[p].pair.forward.skip(bits_taken(windows[p][2]));
    }
  }
  return size;
}

void finish_part(const Table& table, Part& part, size_t done) {
  const auto take_turns = [&](auto& reader, size_t first_turn) {
    uint64_t window = reader.peek();
    for (size_t i = done + first_turn; i < part.out.size(); i += 3) {
      const uint32_t entry = table[window % table_size];
      window >>= entry % 64;
      reader.skip(entry % 64);
      part.out[i] = static_cast<uint8_t>(entry >> 8);
    }
  };
  take_turns(part.first, 0);
  take_turns(part.pair.backward, 1);
  take_turns(part.pair.forward, 2);
  require(part.first.bytes_used() == part.first_size,
          "the first reader of Oodle Huffman data uses {} of its {} bytes", part.first.bytes_used(),
          part.first_size);
  part.pair.require_met("Huffman data");
}

/// The last part is the shortest, by at most one symbol.
template <size_t count>
void decode_parts(const Table& table, std::array<Part, count> parts) {
  const size_t done = decode_rounds(table, parts);
  for (Part& part : parts) finish_part(table, part, done);
}

}  // namespace

void decode_huffman(Bytes body, MutableBytes out, bool two_parts) {
  DescriptionReader in(body);
  Code code;
  const size_t form = in.bits(2);
  require(form != 3, "Oodle Huffman form 3 is unknown");
  if (form == 2) {
    read_grouped(in, code);
  } else if (form == 1) {
    read_alternating(in, code);
  } else if (const size_t count = in.bits(8); count != 1) {
    read_sparse(in, count, code);
  } else {
    std::memset(out.data(), static_cast<int>(in.bits(8)), out.size());
    require_used_up(data_after(in, body).size(), "Huffman bytes");
    return;
  }
  constexpr std::string_view what = "Oodle Huffman data";
  Cursor data(data_after(in, body), what);
  Table table;
  code.fill(table);

  if (two_parts) {
    const Cursor first(data.bytes(u24(data)), what);
    const size_t half = (out.size() + 1) / 2;
    decode_parts(table, std::array{Part(first, out.first(half)), Part(data, out.subspan(half))});
  } else {
    decode_parts(table, std::array{Part(data, out)});
  }
}

}  // namespace mipfs::oodle
