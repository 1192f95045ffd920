package io.evenkeel.sandbox.harness;

import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Keeps the fixtures in JUnit's stores, which close them when their test or the run ends. */
final class EndToEndExtension implements ParameterResolver {
  private static final Namespace NAMESPACE = Namespace.create(EndToEndExtension.class);

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == TestCluster.class || type == Shell.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Shell shell = fixture(context, Shell.class, Shell::new);
    if (parameter.getParameter().getType() == Shell.class) {
      return shell;
    }
    SharedCluster shared = fixture(context.getRoot(), SharedCluster.class, SharedCluster::new);
    return fixture(context, TestCluster.class, () -> new TestCluster(shared, shell));
  }

  private static <T> T fixture(ExtensionContext context, Class<T> type, Callable<T> factory) {
    // A key for each context, or a test would inherit what a @BeforeAll method was given.
    return context
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(List.of(type, context.getUniqueId()), key -> create(factory), type);
  }

  private static <T> T create(Callable<T> factory) {
    try {
      return factory.call();
    } catch (Exception e) {
      throw new IllegalStateException("Cannot set up the test", e);
    }
  }
}
