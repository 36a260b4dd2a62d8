/* Which other features a target feature is to be soaked beside, as their manifests say. */
#ifndef DAVIT_TOOLS_SOAK_COMPANY_H
#define DAVIT_TOOLS_SOAK_COMPANY_H

#include "tools/soak/campaign.h"

/* Fills in the campaign's interests: footing, providers, partners, latecomers and misfits. */
void company_learn(struct campaign *campaign);

#endif
