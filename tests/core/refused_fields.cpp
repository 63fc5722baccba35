// Each case must fail to compile with the message that CMakeLists.txt gives for it. With none, this compiles.
#if defined(REFUSE_QUATERNION_ORDER)
#define GLM_FORCE_QUAT_DATA_WXYZ
#elif defined(REFUSE_ALIGNED_GLM)
#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES
#define GLM_FORCE_INTRINSICS
#endif

#include "throng/core/fields.hpp"

struct Undeclared {
  float x;
};

struct Subject {
#if defined(REFUSE_LONG_DOUBLE)
  long double a;
#elif defined(REFUSE_POINTER)
  float* a;
#elif defined(REFUSE_UNDECLARED)
  Undeclared a;
#else
  glm::vec3 a;
#endif
  glm::quat b;
  double c;
  float d;
#if defined(REFUSE_LEFT_OUT)
  float in_the_padding;
#elif defined(REFUSE_LEFT_OUT_OF_CLASS)
  double e;
  Subject();
#elif defined(REFUSE_DESTRUCTOR)
  ~Subject();
#endif
};

#if defined(REFUSE_REPEATED)
THRONG_FIELDS(Subject, a, b, c, c);
#else
THRONG_FIELDS(Subject, a, b, c, d);
#endif

#if defined(REFUSE_BOOL_ENUM)
enum class Small : bool { one };
THRONG_ENUM(Small, one);
#endif
