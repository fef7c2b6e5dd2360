#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <atomic>
#include <thread>

#include "cli/program.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

/// Counts the connections to a port of the loopback, and drops each.
class Doorbell {
  public:
    Doorbell() : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
        sockaddr_in place{};
        place.sin_family = AF_INET;
        place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        auto any = std::bit_cast<sockaddr>(place);
        socklen_t size = sizeof any;
        EXPECT_TRUE(bind(socket_, &any, size) == 0 && listen(socket_, 8) == 0 &&
                    getsockname(socket_, &any, &size) == 0);
        port = ntohs(std::bit_cast<sockaddr_in>(any).sin_port);
        porter_ = std::thread([this] {
            for (int caller = 0; (caller = accept(socket_, nullptr, nullptr)) >= 0; close(caller)) {
                ++rings;
            }
        });
    }
    Doorbell(const Doorbell&) = delete;
    Doorbell(Doorbell&&) = delete;
    Doorbell& operator=(const Doorbell&) = delete;
    Doorbell& operator=(Doorbell&&) = delete;
    ~Doorbell() {
        shutdown(socket_, SHUT_RDWR);
        porter_.join();
        close(socket_);
    }

    int port = 0;
    std::atomic<int> rings = 0;

  private:
    int socket_;
    std::thread porter_;
};

/// A recipe from someone else, with a terrain in a datum that PROJ has grids for.
struct Stranger : Program {
    void SetUp() override {
        Raster{.columns = 64, .rows = 64, .transform = {{500'000, 10, 0, 4'000'000, 0, -10}}, .crs = "EPSG:26711"}.save(
            scratch / "map.tif");
        scratch.write("world.toml", "terrain.file = 'map.tif'");
    }
    static std::string mosaic_of(const std::string& source) {
        return R"(<VRTDataset rasterXSize="64" rasterYSize="64"><Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI>
            </Metadata><VRTRasterBand dataType="Byte"><SimpleSource><SourceFilename>)" +
               source + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>";
    }

    Doorbell bell;
    std::string address = fmt::format("http://127.0.0.1:{}", bell.port);
};

TEST_F(Stranger, CannotReachTheNetworkThroughASideFile) {
    for (const std::string& source :
         {"/vsicurl/" + address + "/a.tif", address + "/a.tif", "NETCDF:\"" + address + "/a.nc\":z",
          fmt::format("PG:host=127.0.0.1 port={} dbname=a", bell.port)}) {
        scratch.write("map.tif.msk", mosaic_of(source));
        EXPECT_THAT(run("bake world.toml --only ground --out o"), exits(2, "map.tif")) << source;
        std::filesystem::remove(scratch / "map.tif.msk");
        scratch.write("map.tif.aux.xml", R"(<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">)" +
                                             source + "</MDI></Metadata></PAMDataset>");
        EXPECT_THAT(run("bake world.toml --only ground --out o"), exits(0)) << source;
        EXPECT_EQ(bell.rings, 0) << source;
    }
}

TEST_F(Stranger, CannotMakeProjFetchAGrid) {
    scratch.write("river.csv", "lon,lat\n-116.999,36.143\n-116.996,36.141\n");
    scratch.write("world.toml", "terrain.file = 'map.tif'\nriver = [{sketch = 'river.csv'}]");
    EXPECT_THAT(run("solve world.toml --out o",
                    "export PROJ_NETWORK=ON PROJ_USER_WRITABLE_DIRECTORY=. PROJ_NETWORK_ENDPOINT=" + address),
                exits(0));
    EXPECT_EQ(bell.rings, 0);
}

TEST_F(Stranger, CannotHaveACacheWritten) {
    scratch.write("tile.tif", bytes_of(scratch / "map.tif"));
    scratch.write("cache.mrf", R"(<MRF_META><CachedSource><Source>tile.tif</Source></CachedSource><Raster>
        <Size x="64" y="64" c="1"/><Compression>NONE</Compression><IndexFile>stray.idx</IndexFile></Raster></MRF_META>)");
    scratch.write("map.tif.msk", mosaic_of("cache.mrf"));
    scratch.write("cache.toml", "terrain.file = 'cache.mrf'");
    EXPECT_THAT(run("bake cache.toml --only ground --out o"), exits(2, "cache.mrf"));
    EXPECT_THAT(run("bake world.toml --only ground --out o"), exits(2, "cache.mrf"));
    EXPECT_FALSE(exists(scratch / "stray.idx"));
}

TEST_F(Stranger, NamesStayTextInEveryFileUnderAnyPath) {
    write_valley(R"(name = "=<img src=x>\"]\n[node ../../")");
    ASSERT_THAT(run("bake valley.toml --out 'Río 1'"), exits(0));
    ASSERT_THAT(run("export 'Río 1' --to godot --out 'été 2'"), exits(0));
    EXPECT_THAT(bytes_of(scratch / "Río 1/report.html"),
                testing::AllOf(testing::HasSubstr("img src=x"), testing::Not(testing::HasSubstr("<img src=x"))));
    EXPECT_THAT(bytes_of(scratch / "été 2/water.tscn"),
                testing::AllOf(testing::HasSubstr("img src=x"), testing::Not(testing::HasSubstr("\n[node .."))));
}

} // namespace
} // namespace headwater::test
