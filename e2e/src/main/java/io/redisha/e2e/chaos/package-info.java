/** Random faults under clients, a verdict on their history, and a timeline. Uses the group, cluster, client and drawing packages. */
package io.redisha.e2e.chaos;
