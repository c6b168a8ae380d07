// The native half of NativeCalls.java.
#include <jni.h>

JNIEXPORT jboolean Java_NativeCalls_echo__Z(JNIEnv* env, jclass type, jboolean value) { return !value; }
JNIEXPORT jbyte Java_NativeCalls_echo__B(JNIEnv* env, jclass type, jbyte value) { return value + 100; }
JNIEXPORT jchar Java_NativeCalls_echo__C(JNIEnv* env, jclass type, jchar value) { return value + 100; }
JNIEXPORT jshort Java_NativeCalls_echo__S(JNIEnv* env, jclass type, jshort value) { return value * 3; }
JNIEXPORT jfloat Java_NativeCalls_echo__F(JNIEnv* env, jclass type, jfloat value) { return -value; }
JNIEXPORT jobject Java_NativeCalls_echo___3ILjava_lang_String_2(JNIEnv* env, jclass type, jobject first,
                                                                jobject second) {
  return first ? first : second;
}
JNIEXPORT jint Java_NativeCalls_under_1scor_000e9(JNIEnv* env, jclass type) { return 5; }

JNIEXPORT jdouble Java_NativeCalls_many(JNIEnv* env, jclass type, jbyte a, jdouble b, jarray c, jlong d, jfloat e,
                                        jchar f, jdouble g, jshort h, jdouble i, jdouble j, jfloat k, jdouble l,
                                        jdouble m, jdouble n, jint o, jfloat p, jlong q, jarray r) {
  return a + 2 * b + 3 * (*env)->GetArrayLength(env, c) + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j +
         11 * k + 12 * l + 13 * m + 14 * n + 15 * o + 16 * p + q + (r == NULL);
}

JNIEXPORT jint Java_NativeCalls_recurse(JNIEnv* env, jclass type, jint depth) {
  return (*env)->CallStaticIntMethod(env, type, (*env)->GetStaticMethodID(env, type, "back", "(I)I"), depth);
}

JNIEXPORT jboolean Java_NativeCalls_holdsOwnLock(JNIEnv* env, jobject self) {
  jclass thread = (*env)->FindClass(env, "java/lang/Thread");
  jmethodID holdsLock = (*env)->GetStaticMethodID(env, thread, "holdsLock", "(Ljava/lang/Object;)Z");
  return (*env)->CallStaticBooleanMethod(env, thread, holdsLock, self);
}

static jint triple(JNIEnv* env, jclass type, jint value) { return 3 * value; }

JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* reserved) {
  JNIEnv* env;
  JNINativeMethod method = {"registered", "(I)I", (void*)triple};
  if ((*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  return (*env)->RegisterNatives(env, (*env)->FindClass(env, "NativeCalls"), &method, 1) == 0 ? JNI_VERSION_1_8
                                                                                              : JNI_ERR;
}
