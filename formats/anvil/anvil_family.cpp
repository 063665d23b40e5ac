#include "formats/anvil/anvil_family.hpp"

#include "formats/anvil/forge.hpp"
#include "formats/anvil/link.hpp"
#include "formats/anvil/locator.hpp"
#include "formats/anvil/loose.hpp"
#include "formats/anvil/names.hpp"

namespace mipfs::anvil {
namespace {

bool is_forge(std::string_view path, Bytes head) { return starts_forge(head) || named_like_forge(path); }

class AnvilFamily final : public Family {
 public:
  void prune(std::span<FolderEntry> entries) const override { prune_beside_forges(entries); }

  bool claims(std::string_view path, Bytes head) const override {
    return is_forge(path, head) || claims_loose_file(path, head);
  }

  void scan(Scan& scan) const override {
    const SharedBytes head = scan.file().view(0, std::min<uint64_t>(scan.file().size(), head_size));
    if (is_forge(scan.path(), head.bytes())) {
      scan_forge(scan);
    } else {
      scan_loose_file(scan, head.bytes());
    }
  }

  void link(std::span<const LinkedFile> files, Storage& /*storage*/) const override {
    link_files(files, *this);
  }

  std::vector<FileId> linked_files(Bytes locator) const override {
    const std::vector<Locator::Piece> pieces = Locator::parse(locator).pieces;
    std::vector<FileId> files(pieces.size());
    std::ranges::transform(pieces, files.begin(), &Locator::Piece::file);
    return files;
  }

  SourcePtr open(const TextureInfo& info, Bytes locator, FileId /*file*/, Storage& storage) const override {
    return Locator::parse(locator).open(info, storage);
  }
};

}  // namespace

const Family& family() {
  static const AnvilFamily instance;
  return instance;
}

}  // namespace mipfs::anvil
