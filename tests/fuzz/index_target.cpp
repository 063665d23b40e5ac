// An input is a saved index. What ties it to this run's source is repaired, and so is its checksum, so that
// mutations reach the code that reads its rows.
#include "formats/codecs/checksum.hpp"
#include "fs/tree.hpp"
#include "tests/fixtures/anvil_install.hpp"
#include "tests/fixtures/burnout_texture.hpp"
#include "tests/fixtures/files.hpp"
#include "tests/fixtures/forza_durango.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/fuzz/target.hpp"

namespace mipfs::fuzz {
namespace {

using namespace testing;

/// One texture for each kind of locator, and one problem.
Files source_files() {
  Random random(1);
  const MadeTexture flat = make_texture(random, Dxgi::bc1_unorm, 8, 4);
  const MadeTexture cube = make_texture(random, {Dxgi::rgba16_float, 2, 2, 1, Shape::cube, 6});
  const ByteVector dds = read_all(*dds_file({flat.info, memory_source(flat.pixels)}, DdsStyle::dx10));
  AnvilMaker make(AnvilGame::wildlands, random);
  const auto bundle = [](burnout::Platform platform, const TextureParts& parts) {
    return write_bundle({{"road", parts}}, {{burnout::Game::paradise, platform}});
  };
  Files files = geochunk("media", 0, {{"a/b/c.pb", swatchbin(cube), Codec::lz4}});
  files["a.zip"] = forza_zip({{"d.dds", dds}, {"d.pb", swatchbin(flat), Codec::stored}, {"bad.pb", {1}}});
  files["xbox.swatchbin"] = grub_bundle({durango_texture_blob(flat)});
  files["ps3.bndl"] = bundle(burnout::Platform::ps3, ps3_parts(flat));
  files["xbox.bndl"] = bundle(burnout::Platform::xbox360, xbox360_parts(flat));
  files["anvil/DataPC.forge"] =
      ForgeWriter({AnvilGame::wildlands}).add_texture(make.map("Wall", flat.info, 1)).finish();
  return files;
}

class SavedSource {
 public:
  SavedSource() {
    write_files(folder_ / "source", source_files());
    const Install first(folder_ / "source", options_);
    index_path_ = *std::filesystem::directory_iterator(options_.index_folder);
    good_ = read_file(index_path_);
  }

  static const SavedSource& get() {
    static const SavedSource source;
    return source;
  }

  const ByteVector& good_index() const { return good_; }

  /// With `stale`, the tree is built anew from the records of the index.
  Install open_with(Bytes input, bool stale) const {
    ByteVector index(input.begin(), input.end());
    const auto header = load<IndexHeader>(good_.data());
    store(&index[offsetof(IndexHeader, keys)], IndexKeys{header.keys.scan, stale ? 0 : header.keys.tree});
    const size_t checked = index.size() - sizeof(uint64_t);
    for (size_t file = 0; file < header.files; ++file) {
      const size_t at =
          sizeof header + header.source_size + file * sizeof(FileRow) + offsetof(FileRow, stamp);
      if (at < checked) store(&index[at], load<uint64_t>(&good_[at]));
    }
    store(&index[checked], hash_of(Bytes(index).first(checked)));
    std::filesystem::remove(index_path_);
    write_file(index_path_, index);
    return {folder_ / "source", options_};
  }

 private:
  TempFolder folder_;
  InstallOptions options_{.index_folder = folder_ / "index", .scan = {.threads = 1}};
  std::filesystem::path index_path_;
  ByteVector good_;
};

/// Asks all that the kernel could. The index may make no sense, so any request may fail, but only cleanly.
class Walk {
 public:
  explicit Walk(const Install& install) : tree_(install, {}) {
    attempt([&] { tree_.dds_bytes(); });
    visit({});
  }

  bool was_clean() const { return clean_; }

 private:
  template <typename Request>
  void attempt(const Request& request) {
    try {
      request();
    } catch (const FormatError&) {
      clean_ = false;
    }
  }

  void visit(Node node) {
    attempt([&] { tree_.resolve(tree_.path(node)); });
    attempt([&] {
      const Attributes attributes = tree_.attributes(node);
      if (attributes.is_folder) {
        tree_.list(node, 0, [&](std::string_view /*name*/, Node entry, uint64_t /*resume*/) {
          if (++visited_ < max_nodes) visit(entry);
          return visited_ < max_nodes && entry.kind != Node::Kind::part;
        });
        return;
      }
      if (node.shows_pixels()) tree_.next_file(node);
      // The other views add only what the target for pixels covers.
      if (node.view != 0) return;
      const SourcePtr file = tree_.open(node);
      insist(file->size() == attributes.size, "sizes are exact");
      file->view(0, std::min<uint64_t>(file->size(), 4096));
    });
  }

  static constexpr size_t max_nodes = 300;

  Tree tree_;
  size_t visited_ = 0;
  bool clean_ = true;
};

bool use_index(Bytes input) {
  if (input.size() < sizeof(IndexHeader) + sizeof(uint64_t) || input.size() > index_block_size) return false;
  bool accepted = true;
  for (const bool stale : {false, true}) {
    const Install install = SavedSource::get().open_with(input, stale);
    accepted &= Walk(install).was_clean() && install.scan_counts().files_scanned == 0;
  }
  return accepted;
}

}  // namespace

Target index_target() {
  return {"index", use_index, [] { return Inputs{SavedSource::get().good_index()}; }};
}

}  // namespace mipfs::fuzz
