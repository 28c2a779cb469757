struct Light { float weights[2]; };
