package io.redisha.e2e.scenario;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The tests after this class get a new shared group, which is quicker than undoing its changes. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@interface LeavesGroupChanged {}
