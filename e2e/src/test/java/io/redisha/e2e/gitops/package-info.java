/** What GitOps tools read: the chart, the plain manifests and the health checks. No cluster is needed. */
package io.redisha.e2e.gitops;
