package io.evenkeel.sandbox.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Lets a test class's constructor and methods take a {@link TestCluster}, or a {@link Shell} if
 * they need no cluster. The cluster starts when first asked for, and serves all classes.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(EndToEndExtension.class)
public @interface EndToEnd {}
