#pragma once

#include "cache/install.hpp"
#include "formats/texture/dds_header.hpp"
#include "fs/table.hpp"

namespace mipfs {

/// `catalog.tsv`. Row n is texture n of the index.
Table catalog_table(const Install& install, DdsStyle style);

/// `problems.tsv`.
Table problems_table(const Install& install);

}  // namespace mipfs
