package dev.sluice.testing;

import java.lang.reflect.Method;
import java.util.Optional;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/**
 * Reports each test as skipped when its class's set-up finds a prerequisite missing. Left alone,
 * Surefire would report a class of no tests. It applies to every class, as a JUnit service.
 */
public final class SkippedSetUp
    implements InvocationInterceptor, ExecutionCondition, LifecycleMethodExecutionExceptionHandler {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(SkippedSetUp.class);
  private static final String REASON = "reason";

  @Override
  public void interceptBeforeAllMethod(
      Invocation<Void> setUp, ReflectiveInvocationContext<Method> method, ExtensionContext context)
      throws Throwable {
    if (reason(context).isPresent()) {
      setUp.skip();
      return;
    }
    try {
      setUp.proceed();
    } catch (TestAbortedException missing) {
      context.getStore(NAMESPACE).put(REASON, String.valueOf(missing.getMessage()));
    }
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return reason(context)
        .map(ConditionEvaluationResult::disabled)
        .orElseGet(() -> ConditionEvaluationResult.enabled("Nothing is missing."));
  }

  /** A tear-down may meet a fixture that the skipped set-up never made. */
  @Override
  public void handleAfterAllMethodExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    if (!(failure instanceof NullPointerException && reason(context).isPresent())) {
      throw failure;
    }
  }

  private static Optional<String> reason(ExtensionContext context) {
    return Optional.ofNullable(context.getStore(NAMESPACE).get(REASON, String.class));
  }
}
