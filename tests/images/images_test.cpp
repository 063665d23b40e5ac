#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

#include "formats/images/exr.hpp"
#include "formats/images/png.hpp"
#include "formats/images/thumbnail.hpp"
#include "tests/fixtures/made_texture.hpp"
#include "tests/fixtures/memory_install.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/read_image.hpp"

namespace mipfs::testing {
namespace {

using ::testing::ElementsAre;
using enum Pick;

/// Stored pixels that count how they are read, and can be made to fail.
class WatchedPixels final : public ByteSource {
 public:
  explicit WatchedPixels(ByteVector bytes) : ByteSource(bytes.size()), bytes_(std::move(bytes)) {}

  void verify() const override { require(!damaged, "the checksum is wrong"); }
  std::string origin(uint64_t offset) const override { return fmt::format("byte {}", offset); }

  mutable std::atomic<uint64_t> bytes_read = 0;
  mutable std::atomic<size_t> largest_read = 0;
  bool damaged = false;

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    verify();
    std::memcpy(out.data(), &bytes_[offset], out.size());
    bytes_read += out.size();
    largest_read = std::max(largest_read.load(), out.size());
  }

  ByteVector bytes_;
};

struct Watched {
  explicit Watched(const MadeTexture& made)
      : pixels(std::make_shared<WatchedPixels>(made.pixels)), texture{made.info, pixels} {}

  std::shared_ptr<WatchedPixels> pixels;
  Texture texture;
};

Texture opened(const MadeTexture& made) { return {made.info, memory_source(made.pixels)}; }

template <typename T>
MadeTexture holding(const TextureInfo& info, const std::vector<T>& values) {
  return {info, ByteWriter()
                    .bytes({reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(T)})
                    .take()};
}

/// A flat picture, decoded in one piece.
ByteVector decoded(const TextureInfo& info, Bytes elements, Sample sample) {
  const size_t pitch = size_t{info.width} * 4 * bytes_in(sample);
  ByteVector rgba(pitch * info.height);
  decode_pixels(info.format(), elements, info.width, info.height, sample,
                {rgba.data(), static_cast<ptrdiff_t>(pitch)});
  return rgba;
}

Image png_of(const MadeTexture& made, uint32_t picture = 0, bool flip = false) {
  const ByteVector file = read_all(*png_file(opened(made), picture, flip));
  EXPECT_EQ(file.size(), png_size(made.info));
  return read_png(file);
}

Image exr_of(const MadeTexture& made, uint32_t picture = 0, bool flip = false) {
  const ByteVector file = read_all(*exr_file(opened(made), picture, flip));
  EXPECT_EQ(file.size(), exr_size(made.info));
  return read_exr(file);
}

Image thumbnail_of(const MadeTexture& made, bool flip = false) {
  const ByteVector file = read_all(*thumbnail_file(opened(made), flip));
  EXPECT_EQ(file.size(), thumbnail_size(made.info));
  return read_png(file);
}

void expect_right_files(const MadeTexture& made) {
  SCOPED_TRACE(::testing::PrintToString(made.info));
  const PixelFormat& format = made.info.format();
  const Sample sample = natural_sample(format);
  const Image png = png_of(made);
  EXPECT_EQ(png.width, made.info.width);
  EXPECT_EQ(png.srgb, format.is_srgb());
  EXPECT_TRUE(png.rgba == decoded(made.info, made.level(0, 0), sample == Sample::u16 ? sample : Sample::u8));
  EXPECT_TRUE(png_of(made, 0, true).rgba == upside_down(png));
  EXPECT_TRUE(thumbnail_of(made, true).rgba == upside_down(thumbnail_of(made)));
  if (!format.is_float()) return;

  const Image exr = exr_of(made);
  EXPECT_EQ(exr.width, made.info.width);
  EXPECT_EQ(exr.has_alpha, format.has_alpha());
  EXPECT_TRUE(exr.rgba == decoded(made.info, made.level(0, 0), sample));
  EXPECT_TRUE(exr_of(made, 0, true).rgba == upside_down(exr));
}

class Images : public ::testing::Test {
 protected:
  Random random{1};
};

TEST_F(Images, ShowEveryFormat) {
  for (const PixelFormat& format : pixel_formats()) {
    expect_right_files(make_texture(random, format.dxgi, between(random, 1, 5), between(random, 1, 5)));
    expect_right_files(
        make_texture(random, format.dxgi, between(random, 100, 300), between(random, 50, 150)));
  }
  EXPECT_THAT([] { exr_size({Dxgi::bc7_unorm, 4, 4}); }, breaks_rule("not a floating-point format"));
}

TEST_F(Images, ShowRowsLongerThanADeflateBlock) {
  for (const uint32_t width : {16383U, 16384U, 32767U, 32768U}) {
    expect_right_files(make_texture(random, {Dxgi::bc6h_uf16, width, 6}));
    expect_right_files(make_texture(random, {Dxgi::r16_unorm, width, 2}));
  }
}

TEST_F(Images, ShowEachLayerAndSlice) {
  const MadeTexture array = make_texture(random, {Dxgi::bc6h_sf16, 9, 6, 3, Shape::array, 3});
  EXPECT_EQ(png_of(array, 2).rgba, decoded(array.info, array.level(2, 0), Sample::u8));
  EXPECT_EQ(exr_of(array, 1).rgba, decoded(array.info, array.level(1, 0), Sample::f16));
  EXPECT_THAT([&] { png_of(array, 3); }, breaks_rule("no picture 3"));

  const MadeTexture volume{{Dxgi::r8_unorm, 1, 1, 2, Shape::volume, 1, 3}, {10, 20, 30, 40}};
  EXPECT_EQ(picture_count(volume.info), 3U);
  EXPECT_THAT(png_of(volume, 2).rgba, ElementsAre(30, 30, 30, 255));
}

TEST_F(Images, ApplyTheSwizzle) {
  const auto pixel = [](Dxgi dxgi, Swizzle swizzle) {
    return TextureInfo{.dxgi = dxgi, .width = 1, .height = 1, .swizzle = swizzle};
  };
  const Swizzle mixed{green, zero, one, red};
  EXPECT_THAT(png_of({pixel(Dxgi::rg8_unorm, mixed), {1, 2}}).rgba, ElementsAre(2, 0, 255, 1));
  EXPECT_THAT(png_of({pixel(Dxgi::rg8_snorm, mixed), {0x7F, 0x80}}).rgba, ElementsAre(0, 128, 255, 255));
  EXPECT_THAT(png_of({pixel(Dxgi::rg16_unorm, mixed), {1, 2, 3, 4}}).rgba,
              ElementsAre(3, 4, 0, 0, 255, 255, 1, 2));
  EXPECT_THAT(exr_of({pixel(Dxgi::rg16_float, mixed), {1, 2, 3, 4}}).rgba,
              ElementsAre(3, 4, 0, 0, 0, 0x3C, 1, 2));
  EXPECT_EQ(exr_of(holding<float>(pixel(Dxgi::rg32_float, mixed), {1e30F, -0.1F})).rgba,
            holding<float>({}, {-0.1F, 0, 1, 1e30F}).pixels);
  EXPECT_FALSE(exr_of(make_texture(random, pixel(Dxgi::rgba16_float, {red, green, blue, one}))).has_alpha);
}

TEST_F(Images, AHeaderReadOfALargeTextureTouchesNoPixel) {
  const MadeTexture made = make_texture(random, Dxgi::bc6h_uf16, 512, 256);
  expect_right_files(made);
  const Watched watched(made);
  for (const SourcePtr& file : {png_file(watched.texture, 0, true), exr_file(watched.texture, 0, false),
                                thumbnail_file(watched.texture, false)}) {
    file->view(0, 16 << 10);
  }
  EXPECT_EQ(watched.pixels->bytes_read, 0U);
}

TEST_F(Images, AShortReadDecodesOneRowOfBlocks) {
  const Watched watched(make_texture(random, {Dxgi::bc7_unorm, 4096, 64}));
  const SourcePtr file = png_file(watched.texture, 0, false);
  file->view(file->size() / 3, 4096);
  file->view(file->size() / 3 + 4096, 4096);
  EXPECT_EQ(watched.pixels->bytes_read, watched.texture.info.format().row_bytes(4096));
}

TEST_F(Images, ReadingThroughDecodesEachRowOnce) {
  const MadeTexture made = make_texture(random, {Dxgi::bc6h_uf16, 1500, 402});
  for (const size_t request : {4096U, 100'000U, 1U << 20}) {
    for (const bool flip : {false, true}) {
      const Watched watched(made);
      for (const SourcePtr& file : {png_file(watched.texture, 0, flip), exr_file(watched.texture, 0, flip),
                                    thumbnail_file(watched.texture, flip)}) {
        for (uint64_t at = 0; at < file->size(); at += request)
          file->view(at, std::min(request, file->size() - at));
        EXPECT_EQ(watched.pixels->bytes_read.exchange(0), made.pixels.size());
      }
      EXPECT_LE(watched.pixels->largest_read, 16U << 10);
    }
  }
}

TEST_F(Images, RequestsThatOvertakeOneAnotherDecodeEachRowOnce) {
  const Watched watched(make_texture(random, {Dxgi::bc1_unorm, 2048, 256}));
  const SourcePtr file = png_file(watched.texture, 0, false);
  const uint64_t request = ceil_div(file->size(), 16);
  for (uint64_t turn = 0; turn < 16; ++turn) {
    const uint64_t at = (turn ^ 1) * request;
    file->view(at, std::min(request, file->size() - at));
  }
  EXPECT_EQ(watched.pixels->bytes_read, watched.pixels->size());
}

TEST_F(Images, ThreadsReadingAnywhereSeeTheSameFile) {
  const Texture texture = opened(make_texture(random, {Dxgi::bc6h_sf16, 700, 301}));
  for (SourcePtr (*open)(const Texture&, uint32_t, bool) :
       {static_cast<decltype(&exr_file)>(png_file), exr_file}) {
    const ByteVector whole = read_all(*open(texture, 0, true));
    const SourcePtr file = open(texture, 0, true);
    const auto last = static_cast<uint32_t>(whole.size() - 1);
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&, own = Random(random())]() mutable {
        // The first read is of the end, before any row has been decoded.
        for (uint32_t round = 0, at = last - 40; round < 50; ++round, at = between(own, 0, last)) {
          const size_t size = std::min<size_t>(between(own, 41, 90'000), whole.size() - at);
          EXPECT_EQ(std::memcmp(file->view(at, size).data(), &whole[at], size), 0);
        }
      });
    }
  }
}

TEST_F(Images, PassOnFailuresAndRecoverFromThem) {
  const MadeTexture made = make_texture(random, {Dxgi::rgba16_float, 40, 40});
  const Watched watched(made);
  const SourcePtr png = png_file(watched.texture, 0, false);
  watched.pixels->damaged = true;
  for (const SourcePtr& file :
       {png, exr_file(watched.texture, 0, false), thumbnail_file(watched.texture, false)}) {
    EXPECT_THAT([&] { file->verify(); }, breaks_rule("checksum is wrong"));
    EXPECT_THAT([&] { file->view(file->size() - 20, 20); }, breaks_rule("checksum is wrong"));
  }
  watched.pixels->damaged = false;
  EXPECT_EQ(read_png(read_all(*png)).rgba, png_of(made).rgba);
}

TEST_F(Images, AThumbnailIsTheFirstSmallLevelWithoutAlpha) {
  const MadeTexture made = make_texture(random, Dxgi::bc3_srgb, 300, 1000);
  ByteVector expected = decoded(made.info.level(2), made.level(0, 2), Sample::u8);
  for (size_t at = 3; at < expected.size(); at += 4) expected[at] = 255;

  const Watched watched(made);
  const Image thumbnail = read_png(read_all(*thumbnail_file(watched.texture, false)));
  EXPECT_EQ(watched.pixels->bytes_read, made.info.level_bytes(2));
  EXPECT_EQ(thumbnail.width, 75U);
  EXPECT_TRUE(thumbnail.srgb);
  EXPECT_TRUE(thumbnail.rgba == expected);
}

TEST_F(Images, AThumbnailIsScaledDownIfNoLevelIsSmall) {
  const MadeTexture made = make_texture(random, {Dxgi::bc1_unorm, 1402, 604, 2});
  const ByteVector level = decoded(made.info.level(1), made.level(0, 1), Sample::u8);
  const Image thumbnail = thumbnail_of(made);
  ASSERT_EQ(thumbnail.width, 234U);
  ASSERT_EQ(thumbnail.height, 101U);

  std::vector<double> sums(thumbnail.rgba.size());
  std::vector<double> counts(thumbnail.rgba.size());
  for (size_t at = 0; at < level.size(); ++at) {
    const size_t cell = (at / 4 / 701 / 3 * 234 + at / 4 % 701 / 3) * 4 + at % 4;
    sums[cell] += at % 4 == 3 ? 255 : level[at];
    ++counts[cell];
  }
  for (size_t cell = 0; cell < sums.size(); ++cell)
    ASSERT_NEAR(thumbnail.rgba[cell], sums[cell] / counts[cell], 0.5);

  const Image white = thumbnail_of({{Dxgi::r8_unorm, 32768, 128}, ByteVector(32768 * 128, 255)});
  EXPECT_EQ(white.rgba, ByteVector(256 * 4, 255));
}

TEST_F(Images, AThumbnailShowsLoneAlphaAsGreyAndToneMapsFloats) {
  EXPECT_THAT(thumbnail_of({{Dxgi::a8_unorm, 1, 1}, {77}}).rgba, ElementsAre(77, 77, 77, 255));
  // 1 and 3 become 0.5 and 0.75, which sRGB encodes as 188 and 225.
  const std::vector<uint8_t> expected{0, 188, 225, 255, 0, 0, 255, 255};
  EXPECT_EQ(thumbnail_of(holding<float>({Dxgi::rgb32_float, 2, 1}, {0, 1, 3, -1, NAN, INFINITY})).rgba,
            expected);
  EXPECT_EQ(thumbnail_of(holding<uint16_t>({Dxgi::rgba16_float, 2, 1},
                                           {0, 0x3C00, 0x4200, 0, 0xBC00, 0x7E00, 0x7C00, 0}))
                .rgba,
            expected);
}

}  // namespace
}  // namespace mipfs::testing
