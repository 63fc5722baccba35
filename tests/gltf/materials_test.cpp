#include "gltf/asset.hpp"
#include "gltf/encoders.hpp"

namespace throng::test {
namespace {

class Materials : public Asset {
 public:
  Materials() {
    set(primitive + "/material", "0");
    set("/materials/0/pbrMetallicRoughness",
        R"({"baseColorFactor": [1, 0.5, 0, 0.5], "baseColorTexture": {"index": 0}})");
    set("/textures", R"([{"source": 1}])");
    set("/images", R"([{"uri": "unused.png"}, {"uri": "skin.png"}])");
    write("skin.png", png());
  }

  void expect_texture() {
    const Model model = load();
    const Image& image = model.images.at(model.materials.at(0).base_colour_image.value());
    EXPECT_EQ(image.height, 2);
    EXPECT_THAT(image.pixels, ElementsAre(255, 0, 0, 255, 0, 0, 255, 255));
    EXPECT_THAT(warnings, IsEmpty());
  }

  void expect_no_texture(const std::string& warning) {
    EXPECT_EQ(load().materials.at(0).base_colour_image, std::nullopt);
    EXPECT_THAT(warnings, ElementsAre(::testing::AllOf(HasSubstr(warning), HasSubstr("; the texture is left out"))));
  }

  const std::string texture = "/materials/0/pbrMetallicRoughness/baseColorTexture";
};

}  // namespace

TEST_F(Materials, ReadImagesFromFilesDataUrisAndBufferViews) {
  expect_texture();
  set("/images/1/uri", "\"data:image/jpeg;base64," + base64(png()) + '"');
  expect_texture();
  set("/images/1", fmt::format(R"({{"bufferView": {}}})", add_view(png())));
  expect_texture();
}

TEST_F(Materials, ReadJpeg) {
  write("skin.png", jpeg());
  EXPECT_NEAR(load().images.at(0).pixels.at(0), 100, 1);
}

TEST_F(Materials, ReadAnInterlacedPngWithATransparentPalette) {
  write("skin.png", palette_png("a comment"));
  EXPECT_THAT(load().images.at(0).pixels, ElementsAre(255, 0, 0, 255, 0, 0, 255, 64));
}

TEST_F(Materials, ReadAProgressiveCmykJpeg) {
  write("skin.png", progressive_cmyk_jpeg(1));
  const auto near = [](int value) { return ::testing::AllOf(::testing::Ge(value - 2), ::testing::Le(value + 2)); };
  EXPECT_THAT(load().images.at(0).pixels, ElementsAre(near(200), near(100), near(0), 255));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Materials, WarnOfAJpegThatIsDamagedButReadable) {
  std::string file = jpeg();
  write("skin.png", file.insert(file.find("\xFF\xDA"), "junk"));
  EXPECT_NEAR(load().images.at(0).pixels.at(0), 100, 1);
  EXPECT_THAT(warnings, ElementsAre(::testing::ContainsRegex("image 1: it is damaged.*4 extraneous bytes")));
  write("skin.png", jpeg().substr(0, jpeg().size() - 4));
  load();
  EXPECT_THAT(warnings, ElementsAre(::testing::ContainsRegex("image 1: it is damaged.*Premature end")));
}

TEST_F(Materials, InflateNoMoreOfAPngThanItsSize) {
  write("skin.png", black_png(512).replace(16, 8, std::string("\0\0\0\1\0\0\0\1", 8)));
  options.memory_budget = 512 << 10;
  EXPECT_THAT(load().images.at(0).pixels, ElementsAre(0, 0, 0, 0));
}

TEST_F(Materials, RefuseAPngWhoseMetadataInflatesFarPastItsFile) {
  write("skin.png", palette_png(std::string(4 << 20, 'x')));
  expect_no_texture("image 1: its metadata takes more than 1.0 MiB");
}

TEST_F(Materials, HoldPixelsAndTheDecodersOwnMemoryToTheLimit) {
  write("skin.png", black_png(512));
  options.memory_budget = 1 << 20;
  expect_no_texture("image 1: it needs 1 MiB");
  options.memory_budget = 2 << 20;
  EXPECT_EQ(load().images.at(0).width, 512);
  // Its pixels take 1 MiB, its 18 scans a sixteenth of that each, and its coefficients 2.3 MiB.
  write("skin.png", progressive_cmyk_jpeg(512));
  expect_no_texture("image 1: it needs 4.4 MiB");
  options.memory_budget = 5 << 20;
  EXPECT_EQ(load().images.at(0).width, 512);
}

TEST_F(Materials, RefuseAJpegWithTooManyHuffmanCodes) {
  std::string file = jpeg();
  write("skin.png", file.replace(file.find("\xFF\xC4") + 5, 16, 16, '\xFF'));
  expect_no_texture("image 1: its data is corrupt or truncated: Bogus Huffman table");
}

TEST_F(Materials, RefuseAJpegWhoseFatalErrorFollowsAWarning) {
  std::string file = progressive_cmyk_jpeg(8);
  // Stray bytes, and then a Huffman table of 4,080 codes.
  write("skin.png",
        file.insert(file.rfind("\xFF\xDA"), std::string("junk\xFF\xC4\0\x13\0", 9) + std::string(16, '\xFF')));
  expect_no_texture("image 1: its data is corrupt or truncated: Bogus Huffman table");
}

TEST_F(Materials, ChargeEachScanOfAJpegToTheBudget) {
  std::string file = progressive_cmyk_jpeg(256);
  options.memory_budget = 2 << 20;
  write("skin.png", file);
  EXPECT_EQ(load().images.at(0).width, 256);
  const std::size_t scan = file.rfind("\xFF\xDA");
  const std::string once = file.substr(scan, file.size() - 2 - scan);
  for (int again = 0; again < 200; ++again) file.insert(scan, once);
  write("skin.png", file);
  expect_no_texture("raise GltfOptions::memory_budget");
}

TEST_F(Materials, RefuseAJpegWithHundredsOfScans) {
  std::string file = progressive_cmyk_jpeg(8);
  const std::size_t scan = file.rfind("\xFF\xDA");
  const std::string once = file.substr(scan, file.size() - 2 - scan);
  for (int again = 0; again < 1000; ++again) file.insert(scan, once);
  write("skin.png", file);
  expect_no_texture("more than 500 scans");
}

TEST_F(Materials, ShareAnImage) {
  set("/materials/1/pbrMetallicRoughness/baseColorTexture/index", "0");
  const Model model = load();
  EXPECT_EQ(model.images.size(), 1);
  EXPECT_EQ(model.materials.at(1).base_colour_image, 0);
}

TEST_F(Materials, OpenNoImageUnlessAskedTo) {
  options.decode_images = false;
  write("skin.png", "broken");
  const Model model = load();
  EXPECT_THAT(model.images, IsEmpty());
  EXPECT_EQ(model.materials.at(0).base_colour, glm::vec4(1, 0.5f, 0, 0.5f));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Materials, OnlyWarnOfATextureThatCannotBeHad) {
  write("skin.png", png().substr(0, 45));
  expect_no_texture("figure.gltf: image 1: its data is corrupt or truncated");
  write("skin.png", png().replace(18, 2, "\x40\x01"));
  expect_no_texture("image 1: 16385 pixels a side are more than the limit of 16384");
  write("skin.png", png().replace(16, 8, std::string("\0\0\x4E\x20\0\0\x4E\x20", 8)));
  expect_no_texture("image 1: 20000 pixels a side are more than the limit of 16384");
  write("skin.png", jpeg().replace(jpeg().find("\xFF\xC0") + 5, 2, "\x40\x01"));
  expect_no_texture("image 1: 16385 pixels a side are more than the limit of 16384");
  write("skin.png", jpeg().substr(0, 45));
  expect_no_texture("image 1: its data is corrupt or truncated");
  write("skin.png", "RIFF");
  expect_no_texture("image 1: it is not a PNG or a JPEG");
  set("/images/1/uri", R"("gone.png")");
  expect_no_texture(R"(image 1: "gone.png" is missing)");
  set("/textures/0", R"({"extensions": {"KHR_texture_basisu": {"source": 1}}})");
  expect_no_texture("texture 0: it has no PNG or JPEG source");
  set(texture + "/index", 5);
  expect_no_texture("index refers to texture 5");
}

TEST_F(Materials, MayRequireExtensionsThatOnlyChangeTheLook) {
  set("/extensionsRequired", R"(["KHR_materials_unlit", "EXT_texture_webp", "KHR_lights_punctual"])");
  expect_texture();
}

TEST_F(Materials, TakeTheDiffuseOfSpecularGlossiness) {
  set("/materials/0", R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
                           {"diffuseFactor": [0, 1, 0], "diffuseTexture": {"index": 0}}}})");
  expect_texture();
  EXPECT_EQ(load().materials.at(0).base_colour, glm::vec4(0, 1, 0, 1));
}

TEST_F(Materials, CutOutByTheirAlphaMode) {
  set("/materials/0/alphaCutoff", "0.75");
  EXPECT_EQ(load().materials.at(0).alpha_cutoff, 0);
  set("/materials/0/alphaMode", R"("MASK")");
  EXPECT_EQ(load().materials.at(0).alpha_cutoff, 0.75f);
  set("/materials/0/alphaMode", R"("BLEND")");
  EXPECT_EQ(load().materials.at(0).alpha_cutoff, 0.25f);
}

TEST_F(Materials, ChooseAndTransformTextureCoordinates) {
  set_attribute("TEXCOORD_0", "VEC2", Floats(6, 0));
  set_attribute("TEXCOORD_1", "VEC2", Floats(6, 1));
  set(texture + "/extensions/KHR_texture_transform",
      R"({"texCoord": 1, "scale": [2, 3], "rotation": 1.57079632679, "offset": [10, 20]})");
  const glm::vec2 coordinate = load_primitive().texture_coordinates.at(0);
  EXPECT_FLOAT_EQ(coordinate.x, 13);
  EXPECT_FLOAT_EQ(coordinate.y, 18);
}

TEST_F(Materials, FallBackOnTheFirstTextureCoordinates) {
  set_attribute("TEXCOORD_0", "VEC2", Floats(6, 1));
  set(texture + "/texCoord", 2);
  EXPECT_EQ(load_primitive().texture_coordinates.at(0), glm::vec2(1));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("its material needs TEXCOORD_2")));
}

}  // namespace throng::test
