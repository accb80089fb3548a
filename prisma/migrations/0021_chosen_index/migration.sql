-- CreateIndex
CREATE INDEX "Expectation_chosen_idx" ON "Expectation"("hostId", "kind", "subject") WHERE (chosen);
