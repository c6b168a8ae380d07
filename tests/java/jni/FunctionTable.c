// The native half of FunctionTable.java.
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

static void note(JNIEnv* env, jclass test, const char* format, ...) {
  char line[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  JNI(CallStaticVoidMethod, test, JNI(GetStaticMethodID, test, "log", "(Ljava/lang/String;)V"),
      JNI(NewStringUTF, line));
}

static void showAll(JNIEnv* env, jclass test, ...) {
  va_list arguments;
  va_start(arguments, test);
  JNI(CallStaticVoidMethodV, test, JNI(GetStaticMethodID, test, "show", "(Ljava/lang/Object;)V"), arguments);
  va_end(arguments);
}

#define NOTE(...) note(env, test, __VA_ARGS__)
#define SHOW(object) showAll(env, test, object)

static void collect(JNIEnv* env, jclass test) {
  JNI(CallStaticVoidMethodA, test, JNI(GetStaticMethodID, test, "collect", "()V"), NULL);
}

static void showPending(JNIEnv* env, jclass test) {
  jthrowable pending = JNI(ExceptionOccurred);
  JNI(ExceptionClear);
  SHOW(pending);
}

// Fields, calls and arrays of one primitive type.
#define EXERCISE(Type, type, member, code, sample)                                                           \
  {                                                                                                          \
    jfieldID field = JNI(GetFieldID, owner, #member, code);                                                  \
    jfieldID shared = JNI(GetStaticFieldID, owner, "static" code, code);                                     \
    jmethodID twice = JNI(GetMethodID, owner, "twice", "(" code ")" code);                                   \
    jmethodID same = JNI(GetStaticMethodID, owner, "same", "(" code ")" code);                               \
    jvalue argument = {.member = sample};                                                                    \
    JNI(Set##Type##Field, target, field, JNI(Call##Type##Method, target, twice, argument.member));           \
    JNI(SetStatic##Type##Field, owner, shared, JNI(CallStatic##Type##Method, owner, same, argument.member)); \
    type values[5] = {JNI(Get##Type##Field, target, field), JNI(GetStatic##Type##Field, owner, shared),      \
                      JNI(Call##Type##MethodA, target, twice, &argument),                                    \
                      JNI(CallStatic##Type##MethodA, owner, same, &argument),                                \
                      JNI(CallNonvirtual##Type##Method, target, owner, twice, argument.member)};             \
    type##Array array = JNI(New##Type##Array, 6);                                                            \
    JNI(Set##Type##ArrayRegion, array, 1, 5, values);                                                        \
    type* elements = JNI(Get##Type##ArrayElements, array, NULL);                                             \
    collect(env, test);                                                                                      \
    elements[0] = elements[5];                                                                               \
    JNI(Release##Type##ArrayElements, array, elements, JNI_COMMIT);                                          \
    JNI(Release##Type##ArrayElements, array, elements, JNI_ABORT);                                           \
    elements = JNI(GetPrimitiveArrayCritical, array, NULL);                                                  \
    elements[3] += 1;                                                                                        \
    JNI(ReleasePrimitiveArrayCritical, array, elements, 0);                                                  \
    JNI(Get##Type##ArrayRegion, array, 0, 5, values);                                                        \
    for (int index = 0; index < 5; index++) NOTE(#Type " %d: %.17g", index, (double)values[index]);          \
    JNI(Get##Type##ArrayRegion, array, 2, 5, values);                                                        \
    showPending(env, test);                                                                                  \
  }

JNIEXPORT void Java_FunctionTable_primitives(JNIEnv* env, jclass test, jobject target) {
  jclass owner = JNI(GetObjectClass, target);
  EXERCISE(Boolean, jboolean, z, "Z", JNI_TRUE);
  EXERCISE(Byte, jbyte, b, "B", -100);
  EXERCISE(Char, jchar, c, "C", 50000);
  EXERCISE(Short, jshort, s, "S", -20000);
  EXERCISE(Int, jint, i, "I", -2000000000);
  EXERCISE(Long, jlong, j, "J", -(1LL << 40));
  EXERCISE(Float, jfloat, f, "F", 0.1f);
  EXERCISE(Double, jdouble, d, "D", -0.1);
}

JNIEXPORT void Java_FunctionTable_objects(JNIEnv* env, jclass test, jobject target, jbyteArray file, jobject loader) {
  jclass owner = JNI(FindClass, "FunctionTable$Target");
  jclass base = JNI(GetSuperclass, owner);
  jmethodID who = JNI(GetMethodID, base, "who", "()I");
  jmethodID constructor = JNI(GetMethodID, owner, "<init>", "(I)V");
  jfieldID number = JNI(GetFieldID, owner, "i", "I");
  NOTE("version %x", JNI(GetVersion));
  NOTE("virtual %d, nonvirtual %d", JNI(CallIntMethod, target, who),
       JNI(CallNonvirtualIntMethodA, target, base, who, NULL));
  NOTE("types %d %d %d %d", JNI(IsAssignableFrom, owner, base), JNI(IsAssignableFrom, base, owner),
       JNI(IsInstanceOf, target, base), JNI(IsInstanceOf, NULL, base));
  NOTE("new %d %d %d", JNI(GetIntField, JNI(NewObject, owner, constructor, 7), number),
       JNI(GetIntField, JNI(NewObjectA, owner, constructor, &(jvalue){.i = 8}), number),
       JNI(GetIntField, JNI(AllocObject, owner), number));
  jfieldID reference = JNI(GetFieldID, owner, "l", "Ljava/lang/Object;");
  jfieldID shared = JNI(GetStaticFieldID, owner, "staticL", "Ljava/lang/Object;");
  JNI(SetObjectField, target, reference, target);
  JNI(SetStaticObjectField, owner, shared, JNI(GetObjectField, target, reference));
  jobjectArray array = JNI(NewObjectArray, 3, base, JNI(GetStaticObjectField, owner, shared));
  JNI(SetObjectArrayElement, array, 1, NULL);
  NOTE("elements %d %d", JNI(IsSameObject, JNI(GetObjectArrayElement, array, 2), target),
       JNI(GetObjectArrayElement, array, 1) == NULL);
  JNI(SetObjectArrayElement, array, 0, test);
  showPending(env, test);
  JNI(GetObjectArrayElement, array, 3);
  showPending(env, test);
  jobject method = JNI(ToReflectedMethod, base, who, JNI_FALSE);
  jobject field = JNI(ToReflectedField, owner, number, JNI_FALSE);
  SHOW(method);
  SHOW(field);
  NOTE("reflected %d %d", JNI(CallIntMethod, target, JNI(FromReflectedMethod, method)),
       JNI(GetIntField, target, JNI(FromReflectedField, field)));
  jbyte* bytes = JNI(GetByteArrayElements, file, NULL);
  SHOW(JNI(DefineClass, "Defined", loader, bytes, JNI(GetArrayLength, file)));
  JNI(ReleaseByteArrayElements, file, bytes, 0);
  SHOW(JNI(GetModule, JNI(FindClass, "[Ljava/lang/String;")));
  static char memory[16];
  jobject buffer = JNI(NewDirectByteBuffer, memory, sizeof memory);
  NOTE("buffer %d %d %d", JNI(GetDirectBufferAddress, buffer) == memory, (int)JNI(GetDirectBufferCapacity, buffer),
       (int)JNI(GetDirectBufferCapacity, target));
}

JNIEXPORT void Java_FunctionTable_strings(JNIEnv* env, jclass test, jstring latin, jstring wide) {
  jstring strings[] = {latin, wide};
  jmethodID concat = JNI(GetMethodID, JNI(GetObjectClass, latin), "concat", "(Ljava/lang/String;)Ljava/lang/String;");
  for (int index = 0; index < 2; index++) {
    jstring string = strings[index];
    const char* utf = JNI(GetStringUTFChars, string, NULL);
    const jchar* chars = JNI(GetStringChars, string, NULL);
    collect(env, test);
    SHOW(JNI(CallObjectMethod, JNI(NewStringUTF, utf), concat, JNI(NewString, chars, JNI(GetStringLength, string))));
    JNI(ReleaseStringUTFChars, string, utf);
    JNI(ReleaseStringChars, string, chars);
    chars = JNI(GetStringCritical, string, NULL);
    jchar last = chars[3];
    JNI(ReleaseStringCritical, string, chars);
    jchar region[2];
    char utfRegion[8] = {0};
    JNI(GetStringRegion, string, 2, 2, region);
    JNI(GetStringUTFRegion, string, 1, 1, utfRegion);
    NOTE("%d %x %x %x", JNI(GetStringUTFLength, string), last, region[0], utfRegion[0] & 0xff);
    JNI(GetStringRegion, string, 3, 2, region);
    showPending(env, test);
  }
}

JNIEXPORT void Java_FunctionTable_references(JNIEnv* env, jclass test) {
  jobject local = JNI(NewStringUTF, "kept");
  jobject global = JNI(NewGlobalRef, local);
  jweak weak = JNI(NewWeakGlobalRef, local);
  NOTE("kinds %d %d %d", JNI(GetObjectRefType, local), JNI(GetObjectRefType, global), JNI(GetObjectRefType, weak));
  JNI(DeleteLocalRef, local);
  collect(env, test);
  JNI(PushLocalFrame, 4);
  SHOW(JNI(NewLocalRef, weak));
  JNI(PopLocalFrame, NULL);
  JNI(DeleteGlobalRef, global);
  collect(env, test);
  NOTE("weak cleared %d", JNI(IsSameObject, weak, NULL));
  JNI(DeleteWeakGlobalRef, weak);
  enum { kMany = 3000 };
  jobject many[kMany];
  JNI(PushLocalFrame, 16);
  JNI(EnsureLocalCapacity, kMany);
  for (int index = 0; index < kMany; index++) many[index] = JNI(NewByteArray, index);
  collect(env, test);
  int intact = 0;
  for (int index = 0; index < kMany; index++) intact += JNI(GetArrayLength, many[index]) == index;
  jobject survivor = JNI(PopLocalFrame, many[77]);
  NOTE("locals %d %d", intact, JNI(GetArrayLength, survivor));
}

JNIEXPORT void Java_FunctionTable_exceptions(JNIEnv* env, jclass test) {
  JNI(FindClass, "no/Such");
  showPending(env, test);
  JNI(GetMethodID, test, "absent", "()V");
  showPending(env, test);
  JNI(GetStaticFieldID, test, "absent", "I");
  showPending(env, test);
  JNI(AllocObject, JNI(FindClass, "java/lang/Number"));
  showPending(env, test);
  jclass integer = JNI(FindClass, "java/lang/Integer");
  JNI(CallStaticObjectMethod, integer,
      JNI(GetStaticMethodID, integer, "valueOf", "(Ljava/lang/String;)Ljava/lang/Integer;"), NULL);
  jboolean pending = JNI(ExceptionCheck);
  JNI(ExceptionDescribe);
  NOTE("pending %d, then %d", pending, JNI(ExceptionCheck));
  JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), "from C");
  jthrowable thrown = JNI(ExceptionOccurred);
  JNI(ExceptionClear);
  collect(env, test);
  JNI(Throw, thrown);
}

struct Visit {
  JavaVM* vm;
  jclass test;
  jobject lock;
};

static void* visit(void* argument) {
  struct Visit* visit = argument;
  JavaVM* vm = visit->vm;
  jclass test = visit->test;
  JNIEnv* env;
  jint before = (*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_1_8);
  (*vm)->AttachCurrentThread(vm, (void**)&env, &(JavaVMAttachArgs){JNI_VERSION_1_8, "visitor", NULL});
  jclass thread = JNI(FindClass, "java/lang/Thread");
  SHOW(JNI(CallStaticObjectMethod, thread, JNI(GetStaticMethodID, thread, "currentThread", "()Ljava/lang/Thread;")));
  NOTE("before attaching %d, enter %d", before, JNI(MonitorEnter, visit->lock));
  collect(env, test);
  NOTE("exit %d", JNI(MonitorExit, visit->lock));
  (*vm)->DetachCurrentThread(vm);
  return NULL;
}

JNIEXPORT void Java_FunctionTable_threads(JNIEnv* env, jclass test, jobject lock) {
  struct Visit arguments = {NULL, JNI(NewGlobalRef, test), JNI(NewGlobalRef, lock)};
  JNI(GetJavaVM, &arguments.vm);
  pthread_t thread;
  pthread_create(&thread, NULL, visit, &arguments);
  pthread_join(thread, NULL);
  JNI(MonitorExit, lock);
  showPending(env, test);
}
