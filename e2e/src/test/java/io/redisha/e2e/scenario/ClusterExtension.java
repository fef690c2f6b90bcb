package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.group.Group;
import java.io.IOException;
import java.util.Set;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

final class ClusterExtension
        implements ParameterResolver, TestExecutionExceptionHandler, AfterEachCallback, AfterAllCallback {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return Set.of(Cluster.class, Namespace.class, Group.class)
                .contains(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        Testbed testbed = testbed(context);
        if (type == Cluster.class) {
            return testbed.cluster();
        }
        return type == Group.class ? testbed.sharedGroup() : testbed.namespaceForThisTest();
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        if (thrown instanceof Cluster.NotLocal) {
            testbed(context).dropGroup(); // The test may have stopped halfway through a change.
            throw new TestAbortedException(thrown.getMessage());
        }
        throw thrown;
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        boolean failed = context.getExecutionException()
                .filter(thrown -> !(thrown instanceof TestAbortedException))
                .isPresent();
        boolean killedForMemory = testbed(context).hasPodKilledForMemory();
        if (failed || killedForMemory) {
            testbed(context).recordFailure(context.getRequiredTestMethod().getName());
        }
        testbed(context).endTest();
        assertThat(killedForMemory).as("a pod was killed for memory").isFalse();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (context.getRequiredTestClass().isAnnotationPresent(LeavesGroupChanged.class)) {
            testbed(context).dropGroup();
        }
    }

    private static Testbed testbed(ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Testbed.class, _ -> new Testbed(), Testbed.class);
    }
}
