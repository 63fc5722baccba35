// Written by tools/fit_math.py.
#pragma once

#include <cstdint>

#include "kernel/math/twofold.hpp"

namespace throng::detail::math {

/// Mathematical constants, to more digits than a `T` has.
///
/// The high part of `short_ln2` can be multiplied exactly by a whole number of 12 bits, and that of `short_quarter_pi`
/// by one of 3. So can all but the last of `half_pi_pieces` by one of `quadrant_bits`. `two_over_pi` has two words of
/// zeros, and then the bits after the point.
template <class T>
struct Constants;

// NOLINTBEGIN(modernize-use-std-numbers): these are pieces of constants.
template <>
struct Constants<float> {
  static constexpr Twofold<float> pi{0x1.921fb6p1f, -0x1.777a5cp-24f};
  static constexpr Twofold<float> ln2{0x1.62e43p-1f, -0x1.05c61p-29f};
  static constexpr Twofold<float> log2_e{0x1.715476p0f, 0x1.4ae0cp-26f};
  static constexpr Twofold<float> log10_e{0x1.bcb7b2p-2f, -0x1.5b235ep-27f};
  static constexpr Twofold<float> two_thirds{0x1.555556p-1f, -0x1.555556p-26f};
  static constexpr Twofold<float> log_root_two_pi{0x1.d67f1cp-1f, 0x1.0c97d6p-26f};
  static constexpr Twofold<float> short_ln2{0x1.62ep-1f, 0x1.0bfbe8p-15f};
  static constexpr Twofold<float> short_quarter_pi{0x1.921fbp-1f, 0x1.5110b4p-23f};
  static constexpr int quadrant_bits = 10;
  static constexpr float half_pi_pieces[] = {0x1.922p0f, -0x1.2afp-18f, 0x1.0b48p-34f, -0x1.ee59dap-50f};
  static constexpr std::uint32_t two_over_pi[] = {0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                                  0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
};

template <>
struct Constants<double> {
  static constexpr Twofold<double> pi{0x1.921fb54442d18p1, 0x1.1a62633145c07p-53};
  static constexpr Twofold<double> ln2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
  static constexpr Twofold<double> log2_e{0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56};
  static constexpr Twofold<double> log10_e{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
  static constexpr Twofold<double> two_thirds{0x1.5555555555555p-1, 0x1.5555555555555p-55};
  static constexpr Twofold<double> log_root_two_pi{0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};
  static constexpr Twofold<double> short_ln2{0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43};
  static constexpr Twofold<double> short_quarter_pi{0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55};
  static constexpr int quadrant_bits = 20;
  static constexpr double half_pi_pieces[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                              0x1.b839a252049c1p-104};
  static constexpr std::uint32_t two_over_pi[] = {
      0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
      0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
      0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
      0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
      0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046};
};

// NOLINTEND(modernize-use-std-numbers)

/// (e^x - 1 - x) / x^2, for x from -0.35 to 0.35.
inline float exp_rest(float x) {
  return polynomial(x, 0x1p-1f, 0x1.555556p-3f, 0x1.5554e4p-5f, 0x1.1110ep-7f, 0x1.6d491p-10f, 0x1.a12a34p-13f);
}
inline double exp_rest(double x) {
  return polynomial(x, 0x1p-1, 0x1.5555555555557p-3, 0x1.5555555555556p-5, 0x1.111111110ff8bp-7, 0x1.6c16c16c16214p-10,
                    0x1.a01a01ac9de9ep-13, 0x1.a01a01a740776p-16, 0x1.71ddfff6573d6p-19, 0x1.27e4da1e13853p-22,
                    0x1.af5282aacd9cfp-26, 0x1.1f75a3c9c4714p-29);
}

/// (log(1 + x) - x + x^2 / 2) / x^3, for x from -0.293 to 0.415.
inline float log_rest(float x) {
  return polynomial(x, 0x1.555554p-2f, -0x1.fffffcp-3f, 0x1.999d62p-3f, -0x1.555b1ep-3f, 0x1.23d0dcp-3f,
                    -0x1.fcfbf6p-4f, 0x1.dec5fcp-4f, -0x1.d60c5ep-4f, 0x1.1ced4ep-4f);
}
inline double log_rest(double x) {
  return polynomial(x, 0x1.5555555555556p-2, -0x1.fffffffffffe5p-3, 0x1.9999999998fefp-3, -0x1.55555555583f7p-3,
                    0x1.24924925398b6p-3, -0x1.fffffffdc4367p-4, 0x1.c71c713b1793cp-4, -0x1.999999a6af5cdp-4,
                    0x1.745d3494c14edp-4, -0x1.555572d1b93cep-4, 0x1.3b104c5969c37p-4, -0x1.248bddc902d21p-4,
                    0x1.1149a26222c62p-4, -0x1.009c72b8ebba5p-4, 0x1.de19e899acd2dp-5, -0x1.b7ca73f4576dcp-5,
                    0x1.b87581f7a5bfep-5, -0x1.f654b2cb27797p-5, 0x1.cf3af47e45733p-5, -0x1.98858b294cfc2p-6);
}

/// (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5 of x = s^2, for x from 0 to 0.0295.
inline float atanh_rest(float x) {
  return polynomial(x, 0x1.99999ap-2f, 0x1.24928ep-2f, 0x1.c6c086p-3f, 0x1.87a09cp-3f);
}
inline double atanh_rest(double x) {
  return polynomial(x, 0x1.999999999999ap-2, 0x1.2492492492524p-2, 0x1.c71c71c6ea01fp-3, 0x1.745d177b22bcfp-3,
                    0x1.3b1395976d309p-3, 0x1.1118d45864eecp-3, 0x1.df7a2eaffbb78p-4, 0x1.e0499f72546bdp-4);
}

/// (sin(s) - s) / s^3 of x = s^2, for x from 0 to 0.618.
inline float sin_rest(float x) {
  return polynomial(x, -0x1.555556p-3f, 0x1.11110ep-7f, -0x1.a013a2p-13f, 0x1.6dbc12p-19f);
}
inline double sin_rest(double x) {
  return polynomial(x, -0x1.5555555555555p-3, 0x1.1111111110ba5p-7, -0x1.a01a019e80a28p-13, 0x1.71de37929c28dp-19,
                    -0x1.ae6006eb752b8p-26, 0x1.5e09a111ef648p-33);
}

/// (cos(s) - 1 + s^2 / 2) / s^4 of x = s^2, for x from 0 to 0.618.
inline float cos_rest(float x) { return polynomial(x, 0x1.555554p-5f, -0x1.6c12dp-10f, 0x1.9bd696p-16f); }
inline double cos_rest(double x) {
  return polynomial(x, 0x1.5555555555555p-5, -0x1.6c16c16c1696p-10, 0x1.a01a019f4d2b8p-16, -0x1.27e4fa15e29e6p-22,
                    0x1.1eeb66dd1cea8p-29, -0x1.907c2a2584b2ap-37);
}

/// (atan(s) - s) / s^3 of x = s^2, for x from 0 to 0.25.
inline float atan_rest(float x) {
  return polynomial(x, -0x1.555556p-2f, 0x1.9998f2p-3f, -0x1.247348p-3f, 0x1.c2d782p-4f, -0x1.51538ap-4f,
                    0x1.5a2b0ep-5f);
}
inline double atan_rest(double x) {
  return polynomial(x, -0x1.5555555555555p-2, 0x1.99999999998e1p-3, -0x1.2492492488296p-3, 0x1.c71c71c01b24cp-4,
                    -0x1.745d16026efd9p-4, 0x1.3b138e6372e09p-4, -0x1.110ea50256e3bp-4, 0x1.e1a7b256330c2p-5,
                    -0x1.ad44da04c74eep-5, 0x1.7b20b75232a24p-5, -0x1.37d7504a43275p-5, 0x1.99b4e0c3a16fcp-6,
                    -0x1.2dfbaabdd6e68p-7);
}

/// (asin(s) - s) / s^3 of x = s^2, for x from 0 to 0.25.
inline float asin_rest(float x) {
  return polynomial(x, 0x1.555554p-3f, 0x1.33343p-4f, 0x1.6d5bbap-5f, 0x1.fd8da2p-6f, 0x1.18f91ep-6f, 0x1.13fed4p-5f);
}
inline double asin_rest(double x) {
  return polynomial(x, 0x1.5555555555556p-3, 0x1.3333333332ecap-4, 0x1.6db6db6e31f13p-5, 0x1.f1c71c1db0624p-6,
                    0x1.6e8bb1c820978p-6, 0x1.1c4d35cf957bbp-6, 0x1.c9cf076740cddp-7, 0x1.782651cae2c02p-7,
                    0x1.52420b03361acp-7, 0x1.65a9c4ec43f28p-8, 0x1.1d1893ffec52ap-6, -0x1.e6aaa8875bb3ap-7,
                    0x1.d72b2bbfa1567p-6);
}

/// erf(s) / s - 1 of x = s^2, for x from 0 to 1.
inline float erf_rest(float x) {
  return polynomial(x, 0x1.06eba8p-3f, -0x1.81273ep-2f, 0x1.ce2d1p-4f, -0x1.b7fabap-6f, 0x1.54127p-8f, -0x1.a45088p-11f,
                    0x1.4a569p-14f);
}
inline double erf_rest(double x) {
  return polynomial(x, 0x1.06eba8214db68p-3, -0x1.812746b0379c1p-2, 0x1.ce2f21a040f66p-4, -0x1.b82ce31203772p-6,
                    0x1.565bccfa44156p-8, -0x1.c02db0665e543p-11, 0x1.f9a2be4f73229p-14, -0x1.f4ca838adbf0ep-17,
                    0x1.b981d788864d7p-20, -0x1.5c131500ef931p-23, 0x1.d76af6cb02e88p-27, -0x1.ac9585a66ac1fp-31);
}

/// (1 + 2 s) e^(s^2) erfc(s) - 1 of x = (s - 3) / (s + 3), for x from -0.72 to 0.83.
inline float erfc_rest(float x) {
  return polynomial(x, 0x1.03148cp-2f, -0x1.15c08cp-3f, -0x1.85a028p-5f, 0x1.0983bap-3f, -0x1.e89594p-4f,
                    0x1.17cc8cp-4f, -0x1.848ddep-6f, 0x1.465a3ep-9f, 0x1.cda5e6p-10f, -0x1.58070cp-11f);
}
inline double erfc_rest(double x) {
  return polynomial(x, 0x1.03148b5f9261dp-2, -0x1.15c084bb9e8fap-3, -0x1.85a15c58aa5fcp-5, 0x1.098366a5b4a79p-3,
                    -0x1.e88b803a48f6cp-4, 0x1.17ca2877de911p-4, -0x1.8574c40bd2b6bp-6, 0x1.4b884e6e69135p-9,
                    0x1.ef1bdd355f673p-10, -0x1.98db57c0d4d61p-11, -0x1.b9125e356733bp-14, 0x1.065ad9d7cdb8fp-13,
                    0x1.4c1901f41f7e7p-18, -0x1.514ebcbfe4098p-16, -0x1.8694188f1fbf3p-21, 0x1.d37df79949471p-19,
                    0x1.72ef54b4ff228p-22, -0x1.532d6385f7728p-21, -0x1.065e777b018a1p-23, 0x1.e5e577bf0b84bp-24,
                    0x1.8c675fc9be105p-26, -0x1.0feaed2a2c06ap-26);
}

/// lgamma(s) / ((s - 1) (s - 2)) of x = s - 1.5, for x from -0.75 to 0.75.
inline float lgamma_rest(float x) {
  return polynomial(x, 0x1.eeb95cp-2f, -0x1.2aedp-3f, 0x1.01af5cp-4f, -0x1.007e8ap-5f, 0x1.133906p-6f, -0x1.34036cp-7f,
                    0x1.63e02cp-8f, -0x1.b8decp-9f, 0x1.0886ap-9f, -0x1.86beecp-11f, 0x1.d5dfb4p-12f, -0x1.f3e02ep-11f,
                    0x1.37e8dep-11f);
}
inline double lgamma_rest(double x) {
  return polynomial(x, 0x1.eeb95b094c191p-2, -0x1.2aed059bd6098p-3, 0x1.01af62a2929fap-4, -0x1.007aa83ceb253p-5,
                    0x1.1334235275228p-6, -0x1.34dbda1784755p-7, 0x1.64f066561a276p-8, -0x1.a50350dc60532p-9,
                    0x1.f814b5f935572p-10, -0x1.313eb5bf4a0adp-10, 0x1.750b21610ac7fp-11, -0x1.cb3e1986fd4e5p-12,
                    0x1.1c6fa807309d4p-12, -0x1.6295e0ab7b37fp-13, 0x1.bb8528286424cp-14, -0x1.128e0e9f5468p-14,
                    0x1.59d03edfc9af1p-15, -0x1.e86c858561481p-16, 0x1.361734285d446p-16, -0x1.3e08e5e80160fp-18,
                    0x1.8ceff8375f5a4p-19, -0x1.ad2ae291bad66p-17, 0x1.1471ab8d2cf8ep-17, 0x1.8245126fa1336p-18,
                    -0x1.f4c0de28380b6p-19, -0x1.15c9eca34bf8fp-18, 0x1.66bda9986f996p-19);
}

/// s (lgamma(s) - (s - 1 / 2) log(s) + s - log(2 pi) / 2) of x = 1 / s^2, for x from 0 to 0.015625.
inline float stirling_rest(float x) { return polynomial(x, 0x1.555556p-4f, -0x1.6c1418p-9f, 0x1.98f67cp-11f); }
inline double stirling_rest(double x) {
  return polynomial(x, 0x1.5555555555555p-4, -0x1.6c16c16c149f4p-9, 0x1.a01a017dcf9e1p-11, -0x1.38134d4f8899ep-11,
                    0x1.b92c33f945be5p-11, -0x1.ef8d748b11cdp-10, 0x1.4bffc9d9827a3p-8);
}

}  // namespace throng::detail::math
