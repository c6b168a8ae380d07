/**
 * What a program may say to Ferry. Every class here also works on a stock JVM, where there is one memory and no device.
 *
 * <p>No method is native. The Java bodies are the behaviour without a device; with one, Ferry takes their place.
 */
package ferry;
