#include "headwater/bake.hpp"
